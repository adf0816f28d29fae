// A five-point stencil inside a border.
// global: 2048 1024
// local: 32 8
// arg: in float 2097152 0 1
// arg: out float 2097152
// arg: value int 2048
// arg: value int 1024
// tolerance: 1e-5
kernel void run(global float* in, global float* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), at = y * width + x;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
    out[at] = 0.2f * (in[at] + in[at - 1] + in[at + 1] + in[at - width] + in[at + width]);
}
