// Work-group barriers and memory fences. One thread runs a whole work-group, so within a group
// only the compiler has to be kept from reordering.

void __weft_barrier(void);

HELPER bool reachesOtherThreads(cl_mem_fence_flags flags, memory_scope scope) {
  return flags != CLK_LOCAL_MEM_FENCE &&
         (scope == memory_scope_device || scope == memory_scope_all_devices);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
  if (reachesOtherThreads(flags, scope))
    __atomic_thread_fence(order);
  else
    __atomic_signal_fence(order);
}

BUILTIN void barrier(cl_mem_fence_flags flags) { __weft_barrier(); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __weft_barrier(); }

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (reachesOtherThreads(flags, scope)) __atomic_thread_fence(__ATOMIC_ACQ_REL);
  __weft_barrier();
}

// Programs written for OpenCL C 1.x use these to order accesses between work-groups too.
#define LEGACY_FENCE(name, order)                              \
  BUILTIN void name(cl_mem_fence_flags flags) {                \
    atomic_work_item_fence(flags, order, memory_scope_device); \
  }
LEGACY_FENCE(mem_fence, memory_order_acq_rel)
LEGACY_FENCE(read_mem_fence, memory_order_acquire)
LEGACY_FENCE(write_mem_fence, memory_order_release)
