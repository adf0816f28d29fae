// Each work-item multiplies its column by every later one, so the work forms a triangle.
// global: 256
// local: 256
// arg: in float 196608 -1 1
// arg: out float 65536
// arg: value int 256
// arg: value int 768
// tolerance: 1e-3
kernel void run(global const float* samples, global float* likeness, int columns, int rows) {
  int own = get_global_id(0);
  for (int other = own; other < columns; other++) {
    float sum = 0;
    for (int r = 0; r < rows; r++) sum += samples[r * columns + own] * samples[r * columns + other];
    likeness[own * columns + other] = sum;
  }
}
