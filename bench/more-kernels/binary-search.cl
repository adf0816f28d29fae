// Dependent look-ups.
// global: 131072
// arg: out int 131072
// arg: in float 65536 0 1
// arg: in float 131072 0 1
// arg: value int 65536
kernel void run(global int* out, global const float* table, global const float* key, int n) {
  int low = 0, high = n;
  float wanted = key[get_global_id(0)];
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  out[get_global_id(0)] = low;
}
