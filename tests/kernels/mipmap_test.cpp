// Kernels that read and write the levels of an image. Neighbouring lanes take different levels.
#include <bit>

#include "support/fixture.h"
#include "support/pyramid.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

class MipmapKernels : public Fixture {
 protected:
  SamplerHandle samplerWith(std::vector<cl_sampler_properties> list) const {
    list.insert(list.end(), {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE, 0});
    return create(clCreateSamplerWithProperties, context, list.data());
  }

  // At the last pixel of each level, which holds 37, 113, 201 and 300.
  std::vector<float> sampled(const SamplerHandle& sampler, const std::vector<float>& lods) const {
    std::vector<float> out(lods.size());
    run(R"(
      kernel void k(global float* out, global float* lods, image2d_t in, sampler_t s) {
        out[get_global_id(0)] = read_imagef(in, s, (float2)0.99f, lods[get_global_id(0)]).x;
      })",
        {out.size()}, out, lods, pyramid, sampler);
    return out;
  }

  MemHandle pyramid = makePyramid(*this);
};

TEST_F(MipmapKernels, TakeTheNearestLevelThatIsThere) {
  EXPECT_THAT(sampled(samplerWith({}), {0, 0.5F, 0.51F, 2, 3, 99, INFINITY, -1, NAN}),
              ElementsAre(37, 37, 113, 201, 300, 300, 300, 37, 37));
}

TEST_F(MipmapKernels, BlendLevelsWithinTheSamplersLimits) {
  const SamplerHandle sampler = samplerWith({CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR,
                                             CL_SAMPLER_LOD_MIN_KHR, std::bit_cast<cl_uint>(0.25F),
                                             CL_SAMPLER_LOD_MAX_KHR, std::bit_cast<cl_uint>(2.0F)});
  EXPECT_THAT(sampled(sampler, {0, 0.5F, 1, 1.75F, 3}), ElementsAre(56, 75, 113, 179, 201));
}

TEST_F(MipmapKernels, LimitAConstantLevelButNotAReadWithoutOne) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void k(global float* out, image2d_t in, sampler_t s) {
      out[0] = read_imagef(in, s, (float2)0, 0.0f).x;
      out[1] = read_imagef(in, s, (float2)0).x;
    })");
  for (const float lodMin : {0.0F, 2.0F, 1.0F}) {
    std::vector<float> out(2);
    run(kernel.get(), {1}, out, pyramid,
        samplerWith({CL_SAMPLER_LOD_MIN_KHR, std::bit_cast<cl_uint>(lodMin)}));
    EXPECT_THAT(out, ElementsAre(100 * lodMin, 0));
  }
}

TEST_F(MipmapKernels, FindTheLevelOfTheLongerGradient) {
  // In pixels of level 0, the longer ones are 1, 2, 4, the square root of 8, and 0 long.
  const std::vector<cl_float4> gradients = {{{0.125F, 0, 0, 0.125F}},
                                            {{0.25F, 0, 0, 0.25F}},
                                            {{0, 0, 0, -1}},
                                            {{0.25F, 0.5F, 0.125F, 0}},
                                            {}};
  std::vector<float> out(gradients.size());
  run(R"(
    kernel void k(global float* out, global float4* gradients, image2d_t in, sampler_t s) {
      float4 both = gradients[get_global_id(0)];
      out[get_global_id(0)] = read_imagef(in, s, (float2)0, both.lo, both.hi).x;
    })",
      {out.size()}, out, gradients, pyramid,
      samplerWith({CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR}));
  EXPECT_THAT(out, Pointwise(FloatNear(1e-3), {0, 100, 200, 150, 0}));
}

TEST_F(MipmapKernels, FilterWithinLevelsOfAnyWidth) {
  std::vector<float> out(6);
  run(R"(
    constant sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    kernel void k(global float* out, image2d_t in) {
      int level = get_global_id(0);
      out[level] = read_imagef(in, s, (float2)0, level).x;
      out[4] = read_imagef(in, (int2)(2, 1)).x;
      out[5] = get_image_num_mip_levels(in);
    })",
      {4}, out, pyramid);
  EXPECT_THAT(out, ElementsAre(18.5, 106.5, 200.5, 300, 12, 4));
}

TEST_F(MipmapKernels, WriteOnlyWithinALevel) {
  run(R"(
    kernel void k(write_only image2d_t out) {
      int level = get_global_id(0) - 2;
      write_imagef(out, (int2)(1, 0), level, (float4)-level);
    })",
      {40}, pyramid);
  std::vector<float> out(4);
  run(R"(
    constant sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    kernel void k(global float* out, image2d_t in) {
      int level = get_global_id(0);
      out[level] = read_imagef(in, s, (float2)(1.5f / (8 >> level), 0), level).x;
    })",
      {4}, out, pyramid);
  EXPECT_THAT(out, ElementsAre(0, -1, -2, 300));
}

}  // namespace
}  // namespace weft::test
