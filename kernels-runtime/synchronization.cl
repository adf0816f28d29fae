// Work-group barriers and the memory fences of OpenCL C 1.x.

void __weft_barrier(void);

// One thread runs a whole work-group, so only a wider scope needs a fence as well.
BUILTIN void barrier(cl_mem_fence_flags flags) { __weft_barrier(); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __weft_barrier(); }

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  atomic_work_item_fence(flags, memory_order_acq_rel, scope);
  __weft_barrier();
}

// Programs written for OpenCL C 1.x use these to order accesses between work-groups too.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acquire, memory_scope_device);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_release, memory_scope_device);
}
