// Integers of any width: SPV_INTEL_arbitrary_precision_integers.
#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "spirv/assembler.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Wide = __uint128_t;

// Enough for whole packets and a part of one.
constexpr size_t count = 70;

Assembly withWidth(unsigned bits, const std::string& body, const std::string& declarations = "") {
  return {.needs = R"(OpCapability ArbitraryPrecisionIntegersINTEL
                      OpExtension "SPV_INTEL_arbitrary_precision_integers")",
          .declarations = fmt::format(R"(%odd = OpTypeInt {} 0
                                         %odds = OpTypePointer CrossWorkgroup %odd
                                         {})",
                                      bits, declarations),
          .body = body};
}

class SpirvIntegers : public SpirvFixture, public testing::WithParamInterface<unsigned> {
 protected:
  const unsigned bits = GetParam();
  const Wide mask = ~Wide{0} >> (128 - bits);
  // What a value takes in a row of them.
  const size_t stride = std::bit_ceil((bits + 7) / 8);

  __int128_t withSign(Wide value) const {
    return static_cast<__int128_t>(value << (128 - bits)) >> (128 - bits);
  }

  // Each work-item loads %a, and stores %x in its place. %b is its id plus 1.
  template <class Expected>
  void expectResults(const std::string& body, Expected expected) const {
    const auto input = [&](size_t i) { return (i + 1) * (~Wide{0} / 113) & mask; };
    std::vector<unsigned char> bytes(count * stride);
    for (size_t i = 0; i < count; ++i) {
      const Wide value = input(i);
      std::memcpy(&bytes[i * stride], &value, stride);
    }
    const Assembly parts = withWidth(bits,
                                     R"(%row = OpBitcast %odds %out
                                              %place = OpInBoundsPtrAccessChain %odds %row %id
                                              %a = OpLoad %odd %place
                                              %narrow = OpUConvert %uint %id
                                              %next = OpIAdd %uint %narrow %1_u
                                              %b = OpUConvert %odd %next
                                              )" +
                                         body + "\nOpStore %place %x",
                                     "%pair = OpTypeStruct %odd %odd");
    run(kernelOf(createFrom(parts)).get(), {count}, bytes);
    for (size_t i = 0; i < count; ++i) {
      Wide value = 0;
      std::memcpy(&value, &bytes[i * stride], stride);
      ASSERT_TRUE((value & mask) == (expected(input(i), Wide{i + 1}) & mask)) << body << ", " << i;
    }
  }
};

TEST_P(SpirvIntegers, WrapAtTheirWidth) {
  expectResults("%square = OpIMul %odd %a %a\n%x = OpISub %odd %square %b",
                [](Wide a, Wide b) { return a * a - b; });
}

TEST_P(SpirvIntegers, Divide) {
  expectResults("%x = OpUDiv %odd %a %b", [](Wide a, Wide b) { return a / b; });
  expectResults("%x = OpSRem %odd %a %b",
                [&](Wide a, Wide b) -> Wide { return withSign(a) % withSign(b); });
}

TEST_P(SpirvIntegers, ShiftTheirSignIn) {
  expectResults("%n = OpUMod %uint %next %4_u\n%x = OpShiftRightArithmetic %odd %a %n",
                [&](Wide a, Wide b) -> Wide { return withSign(a) >> b % 4; });
}

TEST_P(SpirvIntegers, ConvertToAndFromFloats) {
  expectResults(R"(%half = OpShiftRightArithmetic %odd %a %1_u
                   %real = OpConvertSToF %float %half
                   %x = OpConvertFToS %odd %real)",
                [&](Wide a, Wide) -> Wide {
                  return static_cast<__int128_t>(static_cast<float>(withSign(a) >> 1));
                });
}

TEST_P(SpirvIntegers, GiveTheHighHalfOfAProduct) {
  if (bits > 120) return;
  expectResults("%both = OpUMulExtended %pair %a %b\n%x = OpCompositeExtract %odd %both 1",
                [&](Wide a, Wide b) { return a * b >> bits; });
}

INSTANTIATE_TEST_SUITE_P(OfEachKind, SpirvIntegers, testing::Values(7, 24, 33, 96, 128));

using SpirvWideIntegers = SpirvFixture;

TEST_F(SpirvWideIntegers, HaveHundredsOfBits) {
  const Assembly parts = withWidth(300,
                                   R"(%small = OpUConvert %odd %id
                                      %large = OpShiftLeftLogical %odd %small %200_u
                                      %three = OpUConvert %odd %3_u
                                      %unit = OpShiftLeftLogical %odd %three %200_u
                                      %divisor = OpIAdd %odd %unit %small
                                      %tenfold = OpIMul %odd %large %ten
                                      %quotient = OpUDiv %odd %tenfold %divisor
                                      %n = OpUConvert %uint %quotient
                                      %place = OpInBoundsPtrAccessChain %global %out %id
                                      OpStore %place %n)",
                                   R"(%200_u = OpConstant %uint 200
                                      %10_u = OpConstant %uint 10
                                      %ten = OpSpecConstantOp %odd UConvert %10_u)");
  EXPECT_THAT(resultsOf(kernelOf(createFrom(parts)), 5), ElementsAre(0, 3, 6, 9, 13));
}

// The assembler has no literals of more than 64 bits, so the words of this one are given raw.
TEST_F(SpirvWideIntegers, AreConstantsOfSeveralWords) {
  Assembly parts = withWidth(96,
                             R"(%top = OpShiftRightLogical %odd %number %64_u
                                %n = OpUConvert %uint %top
                                OpStore %out %n)",
                             R"(%64_u = OpConstant %uint 64
                                %number = OpSpecConstant %odd !1 !2 !3)");
  parts.modes = "OpDecorate %number SpecId 0";
  const ProgramHandle program = createFrom(parts);
  EXPECT_THAT(resultsOf(kernelOf(program)), ElementsAre(3));
  const cl_uint words[] = {4, 5, 6};
  ASSERT_OK(clSetProgramSpecializationConstant(program, 0, sizeof(words), words));
  EXPECT_THAT(resultsOf(kernelOf(program)), ElementsAre(6));
}

TEST_F(SpirvWideIntegers, AreRefusedWhereTheDeviceHasNoForm) {
  // Whether the module is refused at once or in its build depends on the release of the validator.
  const auto refusalOf = [&](const Assembly& parts) {
    const std::string module = assemble(parts.text());
    cl_int status = CL_SUCCESS;
    const ProgramHandle program =
        clCreateProgramWithIL(context, module.data(), module.size(), &status);
    return status == CL_SUCCESS ? errorsOf(parts) : lastMessage();
  };
  EXPECT_THAT(
      refusalOf(withWidth(24, "%x = OpExtInst %odd %std clz %a", "%a = OpConstantNull %odd")),
      HasSubstr("only for integers of 8, 16, 32 and 64 bits"));
  EXPECT_THAT(refusalOf(withWidth(128, "", "%record = OpTypeStruct %ulong %odd")),
              HasSubstr("explicit padding"));
  EXPECT_THAT(refusalOf(withWidth(5000, "")), HasSubstr("no such number of 5000 bits"));
}

}  // namespace
}  // namespace weft::test
