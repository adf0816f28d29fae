// Tiles that only make global ids run by work-item, so a packet may be wider than they are.
// RUN SUMS --kernel=sums --global=512,512 --local=8,8 --width=32
// SUMS: packet: 1x32
// RUN CONSTANT --kernel=constant_size --global=512,512 --local=8,8 --width=32
// CONSTANT: packet: 1x32
// With another size, those are not global ids.
// RUN OTHER --kernel=constant_size --global=512,512 --local=4,16 --width=32
// OTHER: packet: 8x4
// RUN MORE --kernel=uses_more --global=512,512 --local=8,8 --width=32
// MORE: packet: 4x8
kernel void sums(global int* a, int n) {
  int x = get_group_id(0) * get_local_size(0) + get_local_id(0);
  int size = get_local_size(1), group = get_group_id(1), item = get_local_id(1);
  a[(1 + size * group + item) * n + x]++;
}
kernel void constant_size(global int* a, int n) {
  a[get_global_id(1) * n + (uint)get_group_id(0) * 8 + get_local_id(0)]++;
}
kernel void uses_more(global int* a, int n) {
  a[get_global_id(1) * n + get_group_id(0) * 8 + get_local_id(0)] += get_local_id(0);
}
