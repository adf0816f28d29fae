// A local size of one, with the index made from the group's id.
// global: 1048576
// local: 1
// arg: out float 1048576
// arg: in float 1048576 0 1
// tolerance: 1e-5
kernel void run(global float* out, global const float* in) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  out[i] = sqrt(in[i]) * 3.0f + 1.0f;
}
