// An index that wraps round only as its loop ends is contiguous.
// RUN ROUNDED --kernel=rounded --options=-cl-std=CL3.0 --width=16
// ROUNDED-NOT: {{masked.gather|masked.scatter|select <16 x i1> .*, <16 x i64>}}
// ROUNDED: {{ }}load <16 x float>
// ROUNDED-NOT: {{masked.gather|masked.scatter|select <16 x i1> .*, <16 x i64>}}
kernel void rounded(global float* a, ulong n) {
  size_t i = get_global_id(0);
  for (bool goesOn = i < n; goesOn;) {
    a[i] *= 3;
    const size_t next = i + get_global_size(0);
    goesOn = next < n;
    i = goesOn ? next : get_global_id(0);
  }
}

// The scattered loop that gathers the groups' results does not outweigh the main one.
// RUN REDUCE --kernel=reduce --options=-cl-std=CL3.0 --global=32 --local=16
// REDUCE: packet: 1x16
kernel void reduce(global float* out, global const float* in, global const float* parts, ulong n,
                   ulong results) {
  float sum = 0;
  for (size_t i = get_local_id(0); i < n; i += 16) sum += in[i];
  for (size_t result = 0; result < results; result++) {
    for (size_t i = get_local_id(0); i < get_num_groups(0); i += 16)
      sum += parts[i * results + result];
    out[result] = sum = work_group_reduce_add(sum);
  }
}
