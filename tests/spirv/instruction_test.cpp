// Instructions that no compiler of OpenCL C produces.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "spirv/assembler.h"

namespace weft::test {
namespace {

class SpirvInstructions : public SpirvFixture {
 protected:
  unsigned onIntegers(const std::string& body, unsigned a, unsigned b) const {
    return resultOf({.declarations = fmt::format(R"(%a = OpConstant %uint {}
                                                    %b = OpConstant %uint {}
                                                    %pair = OpTypeStruct %uint %uint)",
                                                 a, b),
                     .body = body});
  }

  float onFloats(const std::string& body, float a, float b, const std::string& modes = "") const {
    return std::bit_cast<float>(resultOf({.modes = modes,
                                          .declarations = fmt::format(R"(%a = OpConstant %float {:a}
                                                 %b = OpConstant %float {:a})",
                                                                      a, b),
                                          .body = body + "\n%result = OpBitcast %uint %x"}));
  }
};

TEST_F(SpirvInstructions, GiveAModuloTheSignOfItsDivisor) {
  EXPECT_EQ(onIntegers("%result = OpSMod %uint %a %b", -7, 3), 2);
  EXPECT_EQ(onIntegers("%result = OpSMod %uint %a %b", 6, -3), 0);
  EXPECT_EQ(onFloats("%x = OpFMod %float %a %b", 7, -3), -2);
  EXPECT_EQ(onFloats("%x = OpFRem %float %a %b", 7, -3), 1);
}

TEST_F(SpirvInstructions, GiveRemaindersAsConstants) {
  const auto constant = [&](const std::string& op) {
    return std::bit_cast<float>(resultOf({.declarations = R"(%a = OpSpecConstant %float 7.5
                                                             %b = OpConstant %float -3
                                                             %x = OpSpecConstantOp %float )" +
                                                          op,
                                          .body = "%result = OpBitcast %uint %x"}));
  };
  EXPECT_EQ(constant("FRem %a %b"), 1.5);
  EXPECT_EQ(constant("FMod %a %b"), -1.5);
}

TEST_F(SpirvInstructions, GiveRemaindersAtRunTime) {
  const auto remainders = [&](const std::string& op) {
    const Assembly parts = {
        .declarations = "%b = OpConstant %float -3", .body = R"(%a = OpConvertUToF %float %id
                                       %x = )" + op + R"( %float %a %b
                                       %n = OpConvertFToS %uint %x
                                       %place = OpInBoundsPtrAccessChain %global %out %id
                                       OpStore %place %n)"};
    return resultsOf(kernelOf(createFrom(parts)), 5);
  };
  EXPECT_THAT(remainders("OpFRem"), testing::ElementsAre(0, 1, 2, 0, 1));
  EXPECT_THAT(remainders("OpFMod"), testing::ElementsAre(0, -2, -1, 0, -2));
}

TEST_F(SpirvInstructions, QuantizeToHalves) {
  const ProgramHandle program =
      createFrom(Assembly{.body = R"(%place = OpInBoundsPtrAccessChain %global %out %id
                                     %bits = OpLoad %uint %place
                                     %x = OpBitcast %float %bits
                                     %y = OpQuantizeToF16 %float %x
                                     %new = OpBitcast %uint %y
                                     OpStore %place %new)"});
  std::vector<float> values = {1 + 0x1p-12F, 65504, -1e6F, 0x1p-14F, 0x1p-15F, NAN};
  run(kernelOf(program).get(), {values.size()}, values);
  EXPECT_THAT(values, testing::ElementsAre(1, 65504, -INFINITY, 0x1p-14F, 0, testing::IsNan()));
  EXPECT_EQ(std::bit_cast<float>(resultOf({.declarations = R"(%a = OpSpecConstant %float 2049.5
                                             %x = OpSpecConstantOp %float QuantizeToF16 %a)",
                                           .body = "%result = OpBitcast %uint %x"})),
            2050);
}

TEST_F(SpirvInstructions, AlignAVariableByAConstant) {
  EXPECT_EQ(resultOf({.modes = "OpDecorateId %variable AlignmentId %page",
                      .declarations = R"(%page = OpConstant %uint 4096
                                         %before = OpVariable %global CrossWorkgroup %1_u
                                         %variable = OpVariable %global CrossWorkgroup %2_u)",
                      .body = R"(%address = OpConvertPtrToU %uint %variable
                                 %result = OpUMod %uint %address %page)"}),
            0);
}

TEST_F(SpirvInstructions, GiveCarriesAndHighHalves) {
  const auto high = [&](const std::string& op, unsigned a, unsigned b) {
    return onIntegers("%both = " + op + " %pair %a %b\n%result = OpCompositeExtract %uint %both 1",
                      a, b);
  };
  EXPECT_EQ(high("OpIAddCarry", -1, 2), 1);
  EXPECT_EQ(high("OpISubBorrow", 2, 1), 0);
  EXPECT_EQ(high("OpUMulExtended", -1, 4), 3);
  EXPECT_EQ(high("OpSMulExtended", -1, 4), UINT32_MAX);
}

TEST_F(SpirvInstructions, ConvertAsDecorated) {
  EXPECT_EQ(onIntegers("%result = OpSatConvertSToU %uint %a", -5, 0), 0);
  EXPECT_EQ(onFloats("%n = OpConvertFToS %uint %a\n%x = OpConvertSToF %float %n", -2.5, 0,
                     "OpDecorate %n FPRoundingMode RTN"),
            -3);
}

TEST_F(SpirvInstructions, GiveAValueOutOfRange) {
  EXPECT_EQ(onIntegers("%result = OpShiftLeftLogical %uint %a %b", 3, 33), 6);
  EXPECT_EQ(onFloats("%n = OpConvertFToS %uint %a\n%x = OpConvertSToF %float %n", -1e20F, 0),
            -0x1p31F);
  EXPECT_EQ(onIntegers("%any = OpUndef %uint\n%result = OpIAdd %uint %any %a", 3, 0), 3);
}

TEST_F(SpirvInstructions, FuseAProductUnlessTheKernelForbidsIt) {
  const std::string body = "%square = OpFMul %float %a %a\n%x = OpFSub %float %square %b";
  EXPECT_EQ(onFloats(body, 1 + 0x1p-12F, 1, "OpExecutionMode %test ContractionOff"), 0x1p-11F);
  EXPECT_THAT(onFloats(body, 1 + 0x1p-12F, 1), testing::AnyOf(0x1p-11F, 0x1p-11F + 0x1p-24F));
}

TEST_F(SpirvInstructions, ShuffleVectorsOfDifferentLengths) {
  EXPECT_EQ(resultOf({.declarations = R"(%uint2 = OpTypeVector %uint 2
                                         %uint3 = OpTypeVector %uint 3
                                         %short = OpConstantComposite %uint2 %0_u %1_u
                                         %long = OpConstantComposite %uint3 %2_u %3_u %4_u)",
                      .body = R"(%mixed = OpVectorShuffle %uint2 %short %long 0xffffffff 3
                                 %result = OpCompositeExtract %uint %mixed 1)"}),
            3);
}

TEST_F(SpirvInstructions, MultiplyLongVectors) {
  EXPECT_EQ(resultOf({.needs = "OpCapability Vector16",
                      .declarations = R"(%float8 = OpTypeVector %float 8
                                         %x = OpConstant %float 3
                                         %v = OpConstantComposite %float8 %x %x %x %x %x %x %x %x)",
                      .body = R"(%sum = OpDot %float %v %v
                                 %result = OpConvertFToU %uint %sum)"}),
            72);
}

TEST_F(SpirvInstructions, MeanTheBuiltInBesideAnExportOfItsName) {
  EXPECT_EQ(resultOf({.modes = R"(OpDecorate %other LinkageAttributes "_Z3absj" Export)",
                      .declarations = R"(%unary = OpTypeFunction %uint %uint
                                         %other = OpFunction %uint None %unary
                                         %x = OpFunctionParameter %uint
                                         %start = OpLabel
                                         OpReturnValue %0_u
                                         OpFunctionEnd)",
                      .body = "%result = OpExtInst %uint %std u_abs %3_u"}),
            3);
}

TEST_F(SpirvInstructions, MultiplyPackedBytes) {
  EXPECT_EQ(resultOf({.needs = R"(OpCapability DotProductKHR
                                  OpCapability DotProductInput4x8BitPackedKHR
                                  OpExtension "SPV_KHR_integer_dot_product")",
                      .declarations = "%a = OpConstant %uint 0x000002ff",
                      .body = "%result = OpSUDotKHR %uint %a %a PackedVectorFormat4x8BitKHR"}),
            -255U + 4);
}

TEST_F(SpirvInstructions, MoveBlocksOfAnImage) {
  const ProgramHandle program = createFrom(assemble(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability ImageReadWrite
    OpCapability SubgroupImageBlockIOINTEL
    OpExtension "SPV_INTEL_subgroups"
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %test "test"
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %uint2 = OpTypeVector %uint 2
    %corner = OpConstantNull %uint2
    %picture = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite
    %signature = OpTypeFunction %void %picture
    %test = OpFunction %void None %signature
    %image = OpFunctionParameter %picture
    %entry = OpLabel
    %rows = OpSubgroupImageBlockReadINTEL %uint2 %image %corner
    %swapped = OpVectorShuffle %uint2 %rows %rows 1 0
    OpSubgroupImageBlockWriteINTEL %image %corner %swapped
    OpReturn
    OpFunctionEnd)"));
  std::vector<cl_uint> pixels(32);
  std::iota(pixels.begin(), pixels.end(), 0);
  const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
  const MemHandle image =
      create(clCreateImage2D, context, CL_MEM_USE_HOST_PTR, &format, 16, 2, 0, pixels.data());
  run(kernelOf(program).get(), {16, 16}, image.get());
  for (unsigned i = 0; i < 32; ++i) EXPECT_EQ(pixels[i], i ^ 16) << i;
}

TEST_F(SpirvInstructions, FoldNothingButNansOrNegativeZeros) {
  const auto bitsOf = [&](const std::string& fold) {
    return resultOf({.needs = "OpCapability Groups",
                     .declarations = R"(%nan = OpConstant %float 0x1.8p+128
                                        %minus_zero = OpConstant %float -0.0)",
                     .body = "%total = " + fold + "\n%result = OpBitcast %uint %total"});
  };
  for (const std::string scope : {"%2_u", "%3_u"}) {
    EXPECT_EQ(bitsOf("OpGroupFMin %float " + scope + " Reduce %nan"), 0x7fc00000);
    EXPECT_EQ(bitsOf("OpGroupFMax %float " + scope + " InclusiveScan %nan"), 0x7fc00000);
    EXPECT_EQ(bitsOf("OpGroupFMin %float " + scope + " ExclusiveScan %nan"), 0x7f800000);
    EXPECT_EQ(bitsOf("OpGroupFAdd %float " + scope + " Reduce %minus_zero"), 0x80000000);
  }
}

TEST_F(SpirvInstructions, ReachOneBlockByTwoCases) {
  EXPECT_EQ(resultOf({.body = R"(OpSwitch %id %other 0 %join 0x100000000 %join
                                 %other = OpLabel
                                 OpBranch %join
                                 %join = OpLabel
                                 %result = OpPhi %uint %3_u %entry %4_u %other)"}),
            3);
}

}  // namespace
}  // namespace weft::test
