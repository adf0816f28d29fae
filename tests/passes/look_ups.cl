// Chains of table look-ups take turns in scalar registers.
// RUN TURNS --kernel=walk --width=4
// TURNS: packet: 4 in turn
// TURNS-NOT: gather
// TURNS-NOT: load <
// Groups of one work-item are fused, each with a `local` table of its own.
// RUN OWN --kernel=own_table --local=1 --width=2
// OWN: packet: 2 in turn
kernel void walk(global uint* a, constant uint* table, int n) {
  uint x = a[get_global_id(0)];
  for (int i = 0; i < n; i++) x = table[x & 255] ^ x >> 8;
  a[get_global_id(0)] = x;
}
kernel void own_table(global uint* a, int n) {
  local uint table[256];
  uint x = a[get_global_id(0)];
  for (int i = 0; i < 256; i++) table[i] = x * i;
  for (int i = 0; i < n; i++) x = table[x & 255] ^ x >> 8;
  a[get_global_id(0)] = x;
}
