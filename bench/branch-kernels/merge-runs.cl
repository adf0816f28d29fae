// Each work-item merges two runs of its own.
// global: 4096
// local: 64
// arg: in float 1048576 0 1
// arg: out float 1048576
// arg: value int 128
kernel void run(global const float* in, global float* out, int n) {
  int first = get_global_id(0) * 2 * n, left = first, right = first + n;
  for (int i = first; i < first + 2 * n; i++)
    if (right == first + 2 * n || (left < first + n && in[left] < in[right]))
      out[i] = in[left++];
    else
      out[i] = in[right++];
}
