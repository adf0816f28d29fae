// Calls through pointers: SPV_INTEL_function_pointers.
#include <array>

#include "spirv/assembler.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using SpirvFunctionPointers = SpirvFixture;

// %table holds pointers to two functions, which double and square a number.
Assembly withTable(const std::string& body, const std::string& functions = "") {
  return {.needs = R"(OpCapability FunctionPointersINTEL
                      OpCapability IndirectReferencesINTEL
                      OpExtension "SPV_INTEL_function_pointers")",
          .modes = R"(OpDecorate %double ReferencedIndirectlyINTEL
                      OpDecorate %table LinkageAttributes "table" Export)",
          .declarations = R"(%unary = OpTypeFunction %uint %uint
                             %code = OpTypePointer CodeSectionINTEL %unary
                             %slot = OpTypePointer CrossWorkgroup %code
                             %two = OpTypeArray %code %2_u
                             %slots = OpTypePointer CrossWorkgroup %two
                             %to_double = OpConstantFunctionPointerINTEL %code %double
                             %to_square = OpConstantFunctionPointerINTEL %code %square
                             %both = OpConstantComposite %two %to_double %to_square
                             %table = OpVariable %slots CrossWorkgroup %both
                             )" +
                          functions + R"(
                             %double = OpFunction %uint None %unary
                             %d = OpFunctionParameter %uint
                             %d_start = OpLabel
                             %sum = OpIAdd %uint %d %d
                             OpReturnValue %sum
                             OpFunctionEnd
                             %square = OpFunction %uint None %unary
                             %s = OpFunctionParameter %uint
                             %s_start = OpLabel
                             %product = OpIMul %uint %s %s
                             OpReturnValue %product
                             OpFunctionEnd)",
          .body = R"(%n = OpUConvert %uint %id
                     %place = OpInBoundsPtrAccessChain %global %out %id
                     )" +
                  body};
}

const std::string callByParity = R"(%parity = OpBitwiseAnd %uint %n %1_u
                                    %at = OpAccessChain %slot %table %parity
                                    %chosen = OpLoad %code %at
                                    %x = OpFunctionPointerCallINTEL %uint %chosen %n
                                    OpStore %place %x)";

TEST_F(SpirvFunctionPointers, DifferBetweenWorkItems) {
  const std::vector<unsigned> results =
      resultsOf(kernelOf(createFrom(withTable(callByParity))), 70);
  for (unsigned i = 0; i < results.size(); ++i) EXPECT_EQ(results[i], i % 2 ? i * i : 2 * i) << i;
}

TEST_F(SpirvFunctionPointers, AreComparedAndConverted) {
  const Assembly parts = withTable(R"(%is_odd = OpIEqual %bool %n %1_u
                                      %chosen = OpSelect %code %is_odd %to_square %to_double
                                      %number = OpConvertPtrToU %ulong %chosen
                                      %again = OpConvertUToPtr %code %number
                                      %same = OpPtrEqual %bool %again %to_square
                                      %argument = OpSelect %uint %same %3_u %4_u
                                      %x = OpFunctionPointerCallINTEL %uint %again %argument
                                      OpStore %place %x)");
  EXPECT_THAT(resultsOf(kernelOf(createFrom(parts)), 3), ElementsAre(8, 9, 8));
}

TEST_F(SpirvFunctionPointers, AreTheSameInEveryKernelAndUnit) {
  const ProgramHandle module = createFrom(withTable(callByParity));
  const ProgramHandle other = createFrom(assemble(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    OpCapability FunctionPointersINTEL
    OpExtension "SPV_INTEL_function_pointers"
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %change "change" %table
    OpDecorate %table LinkageAttributes "table" Import
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %unary = OpTypeFunction %uint %uint
    %code = OpTypePointer CodeSectionINTEL %unary
    %slot = OpTypePointer CrossWorkgroup %code
    %signature = OpTypeFunction %void
    %to_negate = OpConstantFunctionPointerINTEL %code %negate
    %table = OpVariable %slot CrossWorkgroup
    %negate = OpFunction %uint None %unary
    %x = OpFunctionParameter %uint
    %start = OpLabel
    %y = OpSNegate %uint %x
    OpReturnValue %y
    OpFunctionEnd
    %change = OpFunction %void None %signature
    %entry = OpLabel
    OpStore %table %to_negate
    OpReturn
    OpFunctionEnd)"));
  const std::array<cl_program, 2> units = {module, other};
  for (cl_program unit : units)
    ASSERT_OK(clCompileProgram(unit, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  const ProgramHandle linked =
      create(clLinkProgram, context, 0, nullptr, "", 2, units.data(), nullptr, nullptr);
  const KernelHandle change = create(clCreateKernel, linked, "change");
  const KernelHandle kernel = create(clCreateKernel, linked, "test");
  run(change.get(), {1});
  EXPECT_THAT(resultsOf(kernel, 5), ElementsAre(0, 1, -2, 9, -4));
}

TEST_F(SpirvFunctionPointers, CallNothingIfTheyLeadNowhere) {
  const Assembly parts = withTable(R"(%wild = OpConvertUToPtr %code %id
                                      %x = OpFunctionPointerCallINTEL %uint %wild %3_u
                                      OpStore %place %x)");
  EXPECT_THAT(resultsOf(kernelOf(createFrom(parts)), 2), ElementsAre(0, 0));
}

// The assembler lacks ArgumentAttributeINTEL, which is 6409.
TEST_F(SpirvFunctionPointers, MayHaveAttributesOnTheirArguments) {
  Assembly parts = withTable(callByParity);
  parts.modes += "\nOpDecorate %x !6409 !0 !0";
  const std::string module = assemble(parts.text());
  const ProgramHandle program = createFrom(module);
  EXPECT_THAT(resultsOf(kernelOf(program), 4), ElementsAre(0, 1, 4, 9));
  EXPECT_EQ(info<std::vector<char>>(clGetProgramInfo, program, CL_PROGRAM_IL),
            std::vector(module.begin(), module.end()));
}

TEST_F(SpirvFunctionPointers, AreRefusedIfTheyMayRecurse) {
  EXPECT_THAT(errorsOf(withTable("%x = OpFunctionPointerCallINTEL %uint %to_again %n",
                                 R"(%to_again = OpConstantFunctionPointerINTEL %code %again
                                    %again = OpFunction %uint None %unary
                                    %a = OpFunctionParameter %uint
                                    %a_start = OpLabel
                                    %a_at = OpAccessChain %slot %table %0_u
                                    %next = OpLoad %code %a_at
                                    OpStore %a_at %to_again
                                    %y = OpFunctionPointerCallINTEL %uint %next %a
                                    OpReturnValue %y
                                    OpFunctionEnd)")),
              HasSubstr("recursive"));
}

}  // namespace
}  // namespace weft::test
