// Neighbour lists, float4 look-ups and a cut-off.
// global: 8192
// local: 128
// arg: out float 32768
// arg: in float 32768 0 10
// arg: in int 524288 0 8192
// arg: value int 64
// tolerance: 1e-3
kernel void run(global float4* force, global const float4* at, global const int* neighbour,
                int count) {
  int i = get_global_id(0), n = get_global_size(0);
  float4 self = at[i], sum = 0.0f;
  for (int j = 0; j < count; j++) {
    float4 d = self - at[neighbour[j * n + i]];
    float r2 = d.x * d.x + d.y * d.y + d.z * d.z + 1.0f;
    if (r2 < 40.0f) {
      float inverse = 1.0f / r2, sixth = inverse * inverse * inverse;
      sum += d * (inverse * sixth * (2.0f * sixth - 1.0f));
    }
  }
  force[i] = sum;
}
