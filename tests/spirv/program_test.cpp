// Creating, specialising, linking and storing programs in SPIR-V, and what is refused.
#include <array>

#include "spirv/assembler.h"
#include "weft/cl_newer.h"

namespace weft::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using SpirvPrograms = SpirvFixture;

Assembly specializable() {
  return {.modes = R"(OpDecorate %number SpecId 7
                      OpDecorate %flag SpecId 8)",
          .declarations = R"(%number = OpSpecConstant %uint 5
                             %flag = OpSpecConstantFalse %bool
                             %twice = OpSpecConstantOp %uint IMul %number %2_u)",
          .body = R"(%result = OpSelect %uint %flag %twice %number
                     OpStore %out %result)"};
}

TEST_F(SpirvPrograms, AreOfferedByTheDevice) {
  EXPECT_EQ(info<std::string>(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION),
            "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6");
  EXPECT_THAT(info<std::vector<const char*>>(clGetDeviceInfo, device,
                                             CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR),
              Contains(testing::StrEq("OpenCL.std")));
}

TEST_F(SpirvPrograms, MayBeOfEachVersion) {
  std::string module = assemble(Assembly{.body = "OpStore %out %3_u"}.text());
  for (module[5] = 0; module[5] <= 6; ++module[5])
    EXPECT_THAT(resultsOf(kernelOf(createFrom(module))), ElementsAre(3));
}

TEST_F(SpirvPrograms, MayMarkValuesAsUniform) {
  EXPECT_EQ(resultOf({.needs = "OpCapability UniformDecoration",
                      .modes = R"(OpDecorate %out Uniform
                                  OpDecorateId %result UniformId %2_u)",
                      .body = "%result = OpIAdd %uint %1_u %2_u"}),
            3);
}

// HIP and CUDA look for each instance of a template under its mangled name.
TEST_F(SpirvPrograms, KeepTheMangledNamesOfKernels) {
  const ProgramHandle program =
      createFrom(Assembly{.modes = R"(OpEntryPoint Kernel %test "_Z4fillIiEvPT_" %ids
                                      OpEntryPoint Kernel %test "_Z4fillIjEvPT_" %ids)",
                          .body = "OpStore %out %3_u"});
  kernelOf(program);
  EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES),
            "test;_Z4fillIiEvPT_;_Z4fillIjEvPT_");
  const KernelHandle kernel = create(clCreateKernel, program, "_Z4fillIjEvPT_");
  EXPECT_THAT(resultsOf(kernel), ElementsAre(3));
}

TEST_F(SpirvPrograms, TakeSpecialisationsAtEachBuild) {
  const std::string module = assemble(specializable().text());
  const ProgramHandle program = createFrom(module);
  EXPECT_THAT(resultsOf(kernelOf(program)), ElementsAre(5));
  const cl_uint number = 21;
  const cl_uchar flag = 9;
  ASSERT_OK(clSetProgramSpecializationConstant(program, 7, sizeof(number), &number));
  ASSERT_OK(clSetProgramSpecializationConstant(program, 8, sizeof(flag), &flag));
  EXPECT_THAT(resultsOf(kernelOf(program)), ElementsAre(42));
  EXPECT_EQ(info<std::vector<char>>(clGetProgramInfo, program, CL_PROGRAM_IL),
            std::vector(module.begin(), module.end()));
}

TEST_F(SpirvPrograms, RefuseWrongSpecialisations) {
  const ProgramHandle program = createFrom(specializable());
  const cl_ulong value = 1;
  EXPECT_REFUSED(clSetProgramSpecializationConstant(program, 9, 4, &value), CL_INVALID_SPEC_ID,
                 "no specialisation constant 9");
  EXPECT_REFUSED(clSetProgramSpecializationConstant(program, 7, 8, &value), CL_INVALID_VALUE,
                 "has 4 bytes");
  EXPECT_REFUSED(clSetProgramSpecializationConstant(program, 7, 4, nullptr), CL_INVALID_VALUE,
                 "NULL");
  EXPECT_REFUSED(clSetProgramSpecializationConstant(createProgram(""), 7, 4, &value),
                 CL_INVALID_PROGRAM, "not created from SPIR-V");
}

TEST_F(SpirvPrograms, KeepTheirSpecialisationsInABinary) {
  const ProgramHandle program = createFrom(specializable());
  const cl_uint number = 77;
  ASSERT_OK(clSetProgramSpecializationConstant(program, 7, sizeof(number), &number));
  kernelOf(program);
  const ProgramHandle loaded = loadBinary(binaryOf(program));
  EXPECT_THAT(resultsOf(kernelOf(loaded)), ElementsAre(77));
}

TEST_F(SpirvPrograms, LinkWithOpenClC) {
  const ProgramHandle module =
      createFrom(Assembly{.modes = R"(OpDecorate %scale LinkageAttributes "scale" Import
                  OpDecorate %factor LinkageAttributes "factor" Export)",
                          .declarations = R"(%constant = OpTypePointer UniformConstant %uint
                         %factor = OpVariable %constant UniformConstant %3_u
                         %unary = OpTypeFunction %uint %ulong
                         %scale = OpFunction %uint None %unary
                         %x = OpFunctionParameter %ulong
                         OpFunctionEnd)",
                          .body = R"(%result = OpFunctionCall %uint %scale %id
                 %place = OpInBoundsPtrAccessChain %global %out %id
                 OpStore %place %result)"});
  const ProgramHandle source =
      createProgram("extern constant uint factor; uint scale(ulong x) { return factor * x; }");
  const std::array<cl_program, 2> units = {module, source};
  for (cl_program unit : units)
    ASSERT_OK(clCompileProgram(unit, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  const ProgramHandle linked =
      create(clLinkProgram, context, 0, nullptr, "", 2, units.data(), nullptr, nullptr);
  const KernelHandle kernel = create(clCreateKernel, linked, "test");
  EXPECT_THAT(resultsOf(kernel, 3), ElementsAre(0, 3, 6));
}

TEST_F(SpirvPrograms, AreRefusedIfMalformed) {
  const auto errorFor = [&](const std::string& bytes) {
    return errorOf(clCreateProgramWithIL, context, bytes.data(), bytes.size());
  };
  std::string module = assemble(Assembly{.body = "OpStore %out %1_u"}.text());
  EXPECT_REFUSED(errorFor("kernel void k() {}"), CL_INVALID_VALUE, "header");
  EXPECT_REFUSED(errorFor(module + "x"), CL_INVALID_VALUE, "whole number of words");
  EXPECT_REFUSED(errorFor(module.substr(0, module.size() - 4)), CL_INVALID_VALUE, "OpFunctionEnd");
  EXPECT_REFUSED(errorFor(module.substr(0, module.size() - 12)), CL_INVALID_VALUE, "OpStore");
  EXPECT_REFUSED(errorFor(assemble(Assembly{.body = "%x = OpIAdd %uint %id %1_u"}.text())),
                 CL_INVALID_VALUE, "OpIAdd");
  module[5] = 7;
  EXPECT_REFUSED(errorFor(module), CL_INVALID_VALUE, "SPIR-V 1.7");
}

TEST_F(SpirvPrograms, NameWhatTheDeviceLacks) {
  EXPECT_THAT(errorsOf({.needs = "OpCapability Matrix"}), HasSubstr("capability Matrix"));
  EXPECT_THAT(errorsOf({.needs = R"(OpExtension "SPV_KHR_multiview")"}),
              HasSubstr("extension SPV_KHR_multiview"));
}

TEST_F(SpirvPrograms, FailBeforeALaunchIfABuiltInHasTheWrongResult) {
  const std::string vectors = R"(%float2 = OpTypeVector %float 2
                                 %zeros = OpConstantNull %float2)";
  for (const char* body :
       {"%x = OpExtInst %float %std u_abs %3_u", "%x = OpExtInst %float %std sin %zeros"}) {
    const std::string module = assemble(Assembly{.declarations = vectors, .body = body}.text());
    EXPECT_REFUSED(errorOf(clCreateProgramWithIL, context, module.data(), module.size()),
                   CL_INVALID_VALUE, "not those of the built-in");
  }
  EXPECT_THAT(errorsOf({.modes = R"(OpDecorate %abs LinkageAttributes "_Z3absj" Import)",
                        .declarations = R"(%wrong = OpTypeFunction %float %uint
                                           %abs = OpFunction %float None %wrong
                                           %x = OpFunctionParameter %uint
                                           OpFunctionEnd)",
                        .body = "%y = OpFunctionCall %float %abs %3_u"}),
              HasSubstr("not those of the built-in abs(unsigned int)"));
}

TEST_F(SpirvPrograms, GiveTheSourceLineOfAnError) {
  EXPECT_THAT(errorsOf({.modes = R"(%file = OpString "blur.cl")", .body = R"(OpLine %file 12 3
                                   OpControlBarrier %1_u %1_u %0_u)"}),
              HasSubstr("blur.cl:12:3: error: OpControlBarrier: its scope"));
}

// Its blocks are out of order, and a null stands for the index of a member.
TEST_F(SpirvPrograms, MayBreakRulesThatLeaveNoDoubt) {
  EXPECT_EQ(resultOf({.declarations = R"(%null = OpConstantNull %uint
                                         %record = OpTypeStruct %uint
                                         %pointer = OpTypePointer CrossWorkgroup %record)",
                      .body = R"(OpBranch %first
                                 %second = OpLabel
                                 OpStore %field %4_u
                                 OpBranch %last
                                 %first = OpLabel
                                 %whole = OpBitcast %pointer %out
                                 %field = OpAccessChain %global %whole %null
                                 OpBranch %second
                                 %last = OpLabel
                                 %result = OpLoad %uint %out)"}),
            4);
}

}  // namespace
}  // namespace weft::test
