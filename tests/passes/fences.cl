// A group that runs by work-item may lie on two threads, so its fences are real ones.
// RUN ITEMS --kernel=items --options=-cl-std=CL3.0 --until=simplify
// ITEMS: fence seq_cst
// RUN GROUPS --kernel=groups --options=-cl-std=CL3.0 --until=simplify
// GROUPS: fence syncscope("singlethread") seq_cst
#define FENCED(id)                                                                            \
  a[id] = 1;                                                                                  \
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_work_group); \
  a[id + 9] = 2
kernel void items(global int* a) { FENCED(get_global_id(0)); }
kernel void groups(global int* a) { FENCED(get_local_id(0)); }
