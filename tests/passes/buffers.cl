// With distinct buffers a sum in memory stays in a register.
// RUN DISTINCT --kernel=sum --until=simplify
// DISTINCT: phi float
// DISTINCT-NOT: store float
// DISTINCT: br i1
// A buffer that outgrows the caches and is only written is streamed past them.
// RUN STREAM --kernel=copy --streamable-buffers=3 --asm
// STREAM: vmovnt
// STREAM: sfence
// RUN UPDATE --kernel=sum --streamable-buffers=3 --asm
// UPDATE: weft.entry
// UPDATE-NOT: vmovnt
kernel void sum(global float* out, global const float* in, int n) {
  for (int k = 0; k < n; k++) out[get_global_id(0)] += in[k];
}
kernel void copy(global float* out, global const float* in) {
  out[get_global_id(0)] = in[get_global_id(0)] * 3;
}
// The groups of a tiled kernel fetch for their neighbours.
// RUN TILED --kernel=tiled --global=512,512 --local=16,16 --asm
// TILED: prefetch
kernel void tiled(global float* a, int n) {
  a[get_global_id(1) * n + get_group_id(0) * 16 + get_local_id(0)] += get_local_id(1);
}
// A signal to the host or to another group could overtake streamed stores.
// RUN SIGNAL --kernel=signal --streamable-buffers=1 --local=64 --asm
// SIGNAL: weft.entry
// SIGNAL-NOT: vmovnt
kernel void signal(global float* out, global int* flags) {
  out[get_global_id(0)] = 3;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_xchg(flags + get_group_id(0), 1);
}
