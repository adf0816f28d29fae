// One step of a graph search: few nodes are on the frontier, and those visit their neighbours.
// global: 524288
// local: 256
// arg: in uchar 524288 0 12
// arg: in int 3145728 0 524288
// arg: in uchar 524288 2 7
// arg: out int 524288
kernel void run(global const uchar* levels, global const int* edges, global const uchar* degrees,
                global int* reached) {
  int node = get_global_id(0);
  if (levels[node] != 3) return;
  for (int e = 0; e < degrees[node]; e++) {
    int next = edges[6 * node + e];
    if (levels[next] > 3) reached[next] = 1;
  }
}
