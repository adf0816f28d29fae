// The instructions of the capability ImageMipmap.
#include <bit>

#include "spirv/assembler.h"
#include "support/pyramid.h"

namespace weft::test {
namespace {

class SpirvMipmaps : public SpirvFixture {
 protected:
  SamplerHandle samplerFrom(float lodMin) const {
    const cl_sampler_properties list[] = {CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR,
                                          CL_SAMPLER_LOD_MIN_KHR, std::bit_cast<cl_uint>(lodMin),
                                          0};
    return create(clCreateSamplerWithProperties, context, list);
  }

  // The %result, a float, of a body that has the pyramid as %in and as %target, and `sampler`
  // as %given.
  float onPyramid(const std::string& body) const {
    const ProgramHandle program = createFrom(assemble(R"(
      OpCapability Addresses
      OpCapability Kernel
      OpCapability ImageMipmap
      OpCapability ImageReadWrite
      OpCapability LiteralSampler
      OpMemoryModel Physical64 OpenCL
      OpEntryPoint Kernel %test "test"
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %uint2 = OpTypeVector %uint 2
      %float2 = OpTypeVector %float 2
      %float4 = OpTypeVector %float 4
      %global = OpTypePointer CrossWorkgroup %float
      %readable = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
      %writable = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite
      %sampler = OpTypeSampler
      %pair = OpTypeSampledImage %readable
      %signature = OpTypeFunction %void %global %readable %writable %sampler
      %1_u = OpConstant %uint 1
      %3_u = OpConstant %uint 3
      %zero = OpConstant %float 0
      %half = OpConstant %float 0.5
      %two = OpConstant %float 2
      %ones = OpConstantComposite %uint2 %1_u %1_u
      %halves = OpConstantComposite %float2 %half %half
      %zeros = OpConstantNull %float2
      %colour = OpConstantComposite %float4 %two %two %two %two
      %nearest = OpConstantSampler %sampler ClampToEdge 1 Nearest
      %test = OpFunction %void None %signature
      %out = OpFunctionParameter %global
      %in = OpFunctionParameter %readable
      %target = OpFunctionParameter %writable
      %given = OpFunctionParameter %sampler
      %entry = OpLabel
      %sampled = OpSampledImage %pair %in %nearest
    )" + body + R"(
      OpStore %out %result
      OpReturn
      OpFunctionEnd)"));
    std::vector<float> out(1);
    run(kernelOf(program).get(), {1}, out, pyramid, pyramid, sampler);
    return out[0];
  }

  float redOf(const std::string& body) const {
    return onPyramid(body + "\n%result = OpCompositeExtract %float %pixel 0");
  }

  MemHandle pyramid = makePyramid(*this);
  SamplerHandle sampler = samplerFrom(0);
};

TEST_F(SpirvMipmaps, AreReadAndWrittenAtALevel) {
  EXPECT_EQ(redOf("%pixel = OpImageSampleExplicitLod %float4 %sampled %halves Lod %two"), 201);
  EXPECT_EQ(redOf("%pixel = OpImageSampleExplicitLod %float4 %sampled %zeros Grad %zeros %halves"),
            200);
  EXPECT_EQ(redOf("%pixel = OpImageRead %float4 %in %ones Lod %1_u"), 111);
  EXPECT_EQ(redOf(R"(OpImageWrite %target %ones %colour Lod %1_u
                     %pixel = OpImageRead %float4 %target %ones Lod %1_u)"),
            2);
}

TEST_F(SpirvMipmaps, KeepAConstantLevelOfZeroWithinTheSamplersLimits) {
  for (const float lodMin : {0.0F, 0.25F, 2.0F}) {
    sampler = samplerFrom(lodMin);
    EXPECT_EQ(redOf(R"(%limited = OpSampledImage %pair %in %given
                       %pixel = OpImageSampleExplicitLod %float4 %limited %zeros Lod %zero)"),
              100 * lodMin);
  }
}

TEST_F(SpirvMipmaps, TellTheirCountAndSizes) {
  const auto number = [&](const std::string& body) {
    return onPyramid(body + "\n%result = OpConvertUToF %float %number");
  };
  EXPECT_EQ(number("%number = OpImageQueryLevels %uint %in"), 4);
  EXPECT_EQ(number(R"(%size = OpImageQuerySizeLod %uint2 %in %1_u
                      %number = OpCompositeExtract %uint %size 0)"),
            4);
  EXPECT_EQ(number(R"(%size = OpImageQuerySizeLod %uint2 %in %3_u
                      %number = OpCompositeExtract %uint %size 1)"),
            1);
}

}  // namespace
}  // namespace weft::test
