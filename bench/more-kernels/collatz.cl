// Integer loops of very different lengths, with a branch inside.
// global: 65536
// arg: out int 65536
kernel void run(global int* steps) {
  uint n = get_global_id(0) + 1;
  int count = 0;
  while (n != 1) {
    if (n % 2)
      n = 3 * n + 1;
    else
      n /= 2;
    count++;
  }
  steps[get_global_id(0)] = count;
}
