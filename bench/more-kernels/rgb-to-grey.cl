// Three bytes to a pixel, in fixed point.
// global: 1920 1080
// arg: out uchar 2073600
// arg: in uchar 6220800 0 256
// arg: value int 1920
kernel void run(global uchar* out, global const uchar* in, int w) {
  int i = get_global_id(1) * w + get_global_id(0);
  out[i] = (in[3 * i] * 77 + in[3 * i + 1] * 150 + in[3 * i + 2] * 29 + 128) >> 8;
}
