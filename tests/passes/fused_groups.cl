// Groups of one work-item still fill the lanes.
// RUN CHECK --local=1
// CHECK: store <{{16|32|64|128}} x float>
kernel void tiny(global float* a) { a[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 1; }
