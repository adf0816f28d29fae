// Four coordinates from a flat size_t, with short rows.
// global: 401408
// arg: out float 401408
// arg: in float 1605632 -1 1
// arg: value int 28
kernel void run(global float* out, global const float* in, int side) {
  size_t i = get_global_id(0), x = i % side, y = i / side % side, plane = i / side / side;
  global const float* p = in + (plane * 2 * side + 2 * y) * 2 * side + 2 * x;
  out[i] = fmax(fmax(p[0], p[1]), fmax(p[2 * side], p[2 * side + 1]));
}
