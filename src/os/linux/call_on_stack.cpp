#include "os/call_on_stack.h"

// The frame pointer keeps the old stack, and the .cfi lines let a debugger find it.
asm(R"(
  .pushsection .text.weftCallOnStack, "ax"
  .globl weftCallOnStack
  .hidden weftCallOnStack
  .type weftCallOnStack, %function
  .p2align 4
weftCallOnStack:
  .cfi_startproc
)"
#ifdef __aarch64__
    R"(
  stp x29, x30, [sp, #-16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov sp, x5
  blr x4
  mov sp, x29
  ldp x29, x30, [sp], #16
)"
#else
    R"(
  push %rbp
  mov %rsp, %rbp
  .cfi_def_cfa %rbp, 16
  .cfi_offset %rbp, -16
  mov %r9, %rsp
  call *%r8
  leave
)"
#endif
    R"(
  ret
  .cfi_endproc
  .size weftCallOnStack, . - weftCallOnStack
  .popsection
)");
