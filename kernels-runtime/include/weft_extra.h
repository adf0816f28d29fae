// What every program sees without including it: Clang's types and macros, and the built-ins that
// -fdeclare-opencl-builtins lacks. A name declared here hides all of Clang's overloads of it.
#pragma once
#pragma clang system_header

#include "opencl-c-base.h"

#define __WEFT_COLLECTIVE __attribute__((overloadable, convergent))

void __WEFT_COLLECTIVE async_work_group_copy_fence(cl_mem_fence_flags flags);

#define __WEFT_EXTENDED_COPIES(TO, FROM)                                                           \
  event_t __WEFT_COLLECTIVE async_work_group_copy_2D2D(TO void*, size_t, const FROM void*, size_t, \
                                                       size_t, size_t, size_t, size_t, size_t,     \
                                                       event_t);                                   \
  event_t __WEFT_COLLECTIVE async_work_group_copy_3D3D(TO void*, size_t, const FROM void*, size_t, \
                                                       size_t, size_t, size_t, size_t, size_t,     \
                                                       size_t, size_t, size_t, event_t);

__WEFT_EXTENDED_COPIES(__local, __global)
__WEFT_EXTENDED_COPIES(__global, __local)

// Clang cannot compile its own definitions of these.
#undef CLK_NULL_RESERVE_ID
#undef CLK_NULL_EVENT
#ifdef __opencl_c_pipes
reserve_id_t __attribute__((overloadable, const)) __weft_null_reserve_id(void);
#define CLK_NULL_RESERVE_ID __weft_null_reserve_id()
#endif
#ifdef __opencl_c_device_enqueue
clk_event_t __attribute__((overloadable, const)) __weft_null_event(void);
#define CLK_NULL_EVENT __weft_null_event()
#endif

#undef __WEFT_EXTENDED_COPIES
#undef __WEFT_COLLECTIVE
