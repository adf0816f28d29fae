// A lattice whose cells are nearly all of one kind, with several early ways out for the others.
// global: 262144
// local: 64
// arg: in uchar 262144 0 200
// arg: in float 2359296 0.05 0.2
// arg: out float 2359296
// arg: value int 512
// tolerance: 1e-4
kernel void run(global const uchar* kinds, global const float* in, global float* out, int side) {
  uint cell = get_global_id(0), count = side * side, x = cell % 512, y = cell / 512;
  uchar kind = kinds[cell / 64];
  if (kind == 1) return;
  if (kind == 2) return;
  float flow[9], mass = 0, east = 0, north = 0;
#pragma unroll
  for (int d = 0; d < 9; d++) {
    flow[d] = in[d * count + (y + 511 + d / 3) % 512 * 512 + (x + 511 + d % 3) % 512];
    mass += flow[d], east += (d % 3 - 1) * flow[d], north += (d / 3 - 1) * flow[d];
  }
  if (kind == 3)
    for (int d = 0; d < 9; d++) mass += in[d * count + cell] * sqrt(flow[d]);
  east /= mass, north /= mass;
#pragma unroll
  for (int d = 0; d < 9; d++) {
    float along = 3 * ((d % 3 - 1) * east + (d / 3 - 1) * north);
    out[d * count + cell] = mix(flow[d], mass * (1 + along + along * along / 2) / 9, 0.6f);
  }
}
