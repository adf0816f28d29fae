// A 3x3 median of bytes, by a network of min and max.
// global: 1280 720
// arg: out uchar 921600
// arg: in uchar 921600 0 256
// arg: value int 1280
// arg: value int 720
#define ORDER(a, b)            \
  {                            \
    uchar t = min(v[a], v[b]); \
    v[b] = max(v[a], v[b]);    \
    v[a] = t;                  \
  }
kernel void run(global uchar* out, global const uchar* in, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  uchar v[9];
  for (int i = 0; i < 9; i++)
    v[i] = in[min(max(y + i / 3 - 1, 0), h - 1) * w + min(max(x + i % 3 - 1, 0), w - 1)];
  ORDER(1, 2);
  ORDER(4, 5);
  ORDER(7, 8);
  ORDER(0, 1);
  ORDER(3, 4);
  ORDER(6, 7);
  ORDER(1, 2);
  ORDER(4, 5);
  ORDER(7, 8);
  ORDER(0, 3);
  ORDER(5, 8);
  ORDER(4, 7);
  ORDER(3, 6);
  ORDER(1, 4);
  ORDER(2, 5);
  ORDER(4, 7);
  ORDER(4, 2);
  ORDER(6, 4);
  ORDER(4, 2);
  out[y * w + x] = v[4];
}
