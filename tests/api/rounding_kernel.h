// A kernel whose results show any change in how it is compiled.
#pragma once

#include "support/fixture.h"

namespace weft::test::rounding {

// Each line could round differently if it were contracted, reordered, or folded by the compiler.
// `known` is always 0.7, but only a variant for one local size can tell.
inline constexpr const char* source = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  kernel void k(global float* out, global const float* in) {
    int i = get_global_id(0);
    float x = (i + 1) / 977.0f + in[0], sum = 0, known = (get_local_size(0) != 999) * 0.7f;
    for (int j = 0; j < 40 + i % 5; ++j) sum += x * j / (j + 0.3f);
    global float* own = out + 1 + 10 * i;
    own[0] = sum;
    own[1] = sin(x * 1e4f) * exp(-x);
    own[2] = pow(x, 1.7f) * log(x) + pow(x, rint(4 * known));
    own[3] = native_sin(x) + native_exp(-x) + native_rsqrt(x) + native_recip(x);
    own[4] = mad(x, x, -0.3f) + dot((float4)(x, 1, sum, 3), (float4)(0.1f, x, x, sum));
    own[5] = fmod(sin(x * 1e9) * 1e15, 1024);
    own[6] = (half)x * (half)x + (half)0.1f;
    own[7] = known * known - 0.49f;
    own[8] = sin(known) + native_cos(known) + native_rsqrt(known);
    own[9] = x * 1e-40f / known;
  })";

inline constexpr size_t items = 7680;
using Bits = std::array<cl_uint, 1 + 10 * items>;

inline Bits resultsOf(const Rig& rig, cl_kernel kernel, size_t localSize,
                      bool sharesBuffer = false) {
  Bits bits{};
  const MemHandle out = rig.createBuffer(sizeof bits, bits.data());
  const MemHandle in = rig.bufferOf(std::vector{0.0F});
  rig.run(kernel, {items, localSize}, out, sharesBuffer ? out : in);
  std::ranges::copy(rig.read<cl_uint>(out), bits.begin());
  return bits;
}

inline Bits usualResults() {
  const Rig rig;
  return resultsOf(rig, rig.buildKernel(source), 64);
}

}  // namespace weft::test::rounding
