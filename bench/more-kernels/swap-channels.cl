// Interleaved bytes written one at a time.
// global: 1920 1080
// local: 32 4
// arg: out uchar 6220800
// arg: in uchar 6220800 0 256
// arg: value int 5760
// arg: value int 1920
// arg: value int 1080
kernel void run(global uchar* out, global const uchar* in, int step, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= w || y >= h) return;
  global const uchar* s = in + mad24(y, step, x * 3);
  global uchar* d = out + mad24(y, step, x * 3);
  uchar b = s[0], g = s[1], r = s[2];
  d[0] = r;
  d[1] = add_sat(g, (uchar)9);
  d[2] = b;
}
