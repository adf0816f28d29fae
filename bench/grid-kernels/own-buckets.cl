// Each work-item counts its share of the keys into buckets of its own.
// global: 128
// local: 1
// arg: in int 2097152 0 1024
// arg: out int 131072
// arg: value int 16384
kernel void run(global const int* keys, global int* counts, int share) {
  int id = get_global_id(0);
  counts += id * 1024;
  for (int b = 0; b < 1024; b++) counts[b] = 0;
  for (int i = id * share; i < (id + 1) * share; i++) counts[keys[i]]++;
}
