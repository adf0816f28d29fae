// Neighbours that wrap round by a remainder.
// global: 1000 1000
// arg: out uchar 1000000
// arg: in uchar 1000000 0 2
// arg: value int 1000
kernel void run(global uchar* out, global const uchar* in, int n) {
  int x = get_global_id(0), y = get_global_id(1), count = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (dx || dy) count += in[(y + dy + n) % n * n + (x + dx + n) % n];
  out[y * n + x] = count == 3 || (count == 2 && in[y * n + x]);
}
