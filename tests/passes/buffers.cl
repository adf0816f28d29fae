// With distinct buffers a sum in memory stays in a register.
// RUN DISTINCT --kernel=sum --until=simplify
// DISTINCT: phi float
// DISTINCT-NOT: store float
// DISTINCT: br i1
// A vast buffer that is only written is streamed past the caches.
// RUN STREAM --kernel=copy --vast-buffers=3 --asm
// STREAM: vmovnt
// STREAM: sfence
// RUN UPDATE --kernel=sum --vast-buffers=3 --asm
// UPDATE: weft.entry
// UPDATE-NOT: vmovnt
kernel void sum(global float* out, global const float* in, int n) {
  for (int k = 0; k < n; k++) out[get_global_id(0)] += in[k];
}
kernel void copy(global float* out, global const float* in) {
  out[get_global_id(0)] = in[get_global_id(0)] * 3;
}
