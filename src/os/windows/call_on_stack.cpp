#include "os/call_on_stack.h"

// Windows refuses to handle an exception outside the stack that the thread's information block
// names, and a function with a large frame touches every page from the limit that it finds there.
// So the base (8), the limit (0x10) and the start of the reservation (0x1478) follow the stack,
// and the list of handlers (0), which Wine orders by address, starts empty.
// All of the new stack is committed, so generated code needs no probes.
asm(R"(
  .section .text$weftCallOnStack, "xr"
  .globl weftCallOnStack
  .p2align 4
weftCallOnStack:
  .seh_proc weftCallOnStack
  push %rbp
  .seh_pushreg %rbp
  mov %rsp, %rbp
  .seh_setframe %rbp, 0
  .seh_endprologue
  pushq %gs:0
  pushq %gs:8
  pushq %gs:0x10
  pushq %gs:0x1478
  movq $-1, %gs:0
  mov %r9, %gs:8
  mov %rcx, %gs:0x10
  mov %rcx, %gs:0x1478
  mov %r9, %rsp
  call *%r8
  lea -32(%rbp), %rsp
  popq %gs:0x1478
  popq %gs:0x10
  popq %gs:8
  popq %gs:0
  pop %rbp
  ret
  .seh_endproc
  .text
)");
