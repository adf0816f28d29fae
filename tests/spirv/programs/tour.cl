// Each kernel writes one word for each of 64 work-items, in groups of 32, and reads as many floats.
#define KERNEL(name) kernel void name(global uint* out, global const float* in)
#define ID get_global_id(0)

KERNEL(maths) {
  int exponent;
  const float4 x = vload4(ID / 4, in);
  const float y = frexp(in[ID], &exponent) + sin(x.x) + dot(x, x.wzyx) + length(x.xy);
  out[ID] = as_uint(y) + exponent + isnan(y) + convert_uchar_sat_rte(9 * x.w);
}

KERNEL(integers) {
  const int x = in[ID] * 1000;
  const uint4 v = (uint4)(x, ID, x * x, 7);
  out[ID] = rotate(v, v.wzyx).y + mul_hi(x, -x) + clz(v.z) + abs(x) + max(x, 5) + min(v.x, 5u) +
            x / 7 + x % 5 + (x >> 3) + popcount(x) + shuffle(v, v).z + any(v > 40) + 2 * all(v > 5);
}

typedef struct {
  char tag;
  float values[3];
} Record;

static float last(Record record) { return record.values[record.tag]; }

KERNEL(control_flow) {
  Record record = {ID % 3, {in[0], in[1], in[ID]}};
  uint sum = last(record);
  for (uint i = 0; i < ID; i++) {
    switch (i % 4) {
      case 0: continue;
      case 1: sum += i; break;
      default: sum *= 3;
    }
    if (sum > 100000) break;
  }
  out[ID] = sum;
}

KERNEL(groups) {
  local float tile[32];
  local uint count;
  count = 0;
  const event_t copied = async_work_group_copy(tile, in + get_group_id(0) * 32, 32, 0);
  wait_group_events(1, (event_t[]){copied});
  atomic_add(&count, get_local_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = as_uint(tile[31 - get_local_id(0)]) + count + work_group_reduce_max((int)ID) +
            sub_group_scan_inclusive_add((uint)ID);
}

// Neighbours share a vector. The optimiser makes one store of those on both paths.
kernel void components(global uint* restrict out, global float* restrict in) {
  const uint i = get_global_id(0);
  global uint2* pair = (global uint2*)out + i / 2;
  if (i & 1)
    (*pair).y += 7;
  else
    (*pair).x += (uint)sqrt(in[i]);
  barrier(CLK_GLOBAL_MEM_FENCE);
  global uint4* four = (global uint4*)out + i / 4;
  if (i % 4 == 0) (*four).zx += (uint2)(i);
  if (i % 2 == 0) return;
  const uint before = (*four)[i % 4];
  in[i] = before;
  (*four)[i % 4] = 3 * before;
}

// Here each path also keeps a load of its own, and in the second part an address of its own.
kernel void merged_components(global uint* out, global float* in) {
  const uint i = get_global_id(0);
  global uint4* four = (global uint4*)out + i / 4;
  switch (i % 4) {
    case 0: (*four).x = 1; break;
    case 1: (*four).y = 2; break;
    case 2: (*four).z = 3; break;
    case 3: (*four).w = 4; break;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  global uint2* pairs = (global uint2*)out;
  if (i & 1)
    pairs[i / 2].y += 7;
  else
    pairs[i / 2 ^ 1].x += i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  // A constant offset is added again in each block.
  if (i >= 16) return;
  for (int trip = 0; trip < in[0]; ++trip)
    if (i % 4 == 0)
      four[4].xy = four[4].x + 1;
    else if (i % 4 == 2)
      four[4].zw ^= four[4].zw * 3;
}
