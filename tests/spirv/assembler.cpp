#include "spirv/assembler.h"

#include <spirv-tools/libspirv.hpp>

namespace weft::test {

std::string Assembly::text() const {
  return R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    OpCapability Int8
    OpCapability Int64
  )" + needs +
         R"(
    %std = OpExtInstImport "OpenCL.std"
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %test "test" %ids
  )" + modes +
         R"(
    OpDecorate %ids BuiltIn GlobalInvocationId
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uchar = OpTypeInt 8 0
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %float = OpTypeFloat 32
    %ulong3 = OpTypeVector %ulong 3
    %input = OpTypePointer Input %ulong3
    %global = OpTypePointer CrossWorkgroup %uint
    %signature = OpTypeFunction %void %global
    %0_u = OpConstant %uint 0
    %1_u = OpConstant %uint 1
    %2_u = OpConstant %uint 2
    %3_u = OpConstant %uint 3
    %4_u = OpConstant %uint 4
    %ids = OpVariable %input Input
  )" + declarations +
         R"(
    %test = OpFunction %void None %signature
    %out = OpFunctionParameter %global
    %entry = OpLabel
    %id3 = OpLoad %ulong3 %ids
    %id = OpCompositeExtract %ulong %id3 0
  )" + body +
         R"(
    OpReturn
    OpFunctionEnd
  )";
}

std::string assemble(const std::string& text) {
  std::string problem;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { problem = message; });
  std::vector<uint32_t> words;
  if (!tools.Assemble(text, &words)) throw std::runtime_error(problem);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

KernelHandle SpirvFixture::kernelOf(cl_program program, const char* options) const {
  if (clBuildProgram(program, 0, nullptr, options, nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error(buildLog(program));
  return create(clCreateKernel, program, "test");
}

std::string SpirvFixture::errorsOf(const Assembly& parts) const {
  const ProgramHandle program = createFrom(parts);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  return buildLog(program);
}

std::vector<unsigned> SpirvFixture::resultsOf(cl_kernel kernel, size_t count) const {
  std::vector<unsigned> out(count);
  run(kernel, {count}, out);
  return out;
}

unsigned SpirvFixture::resultOf(Assembly parts) const {
  parts.body += "\nOpStore %out %result";
  return resultsOf(kernelOf(createFrom(parts))).front();
}

}  // namespace weft::test
