#include "compiler/target/instruction_set.h"

#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace weft {

using namespace llvm;

namespace {

unsigned lengthOf(const Value* vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

// The result has the type of the first operand.
Value* apply(IRBuilder<>& builder, Intrinsic::ID instruction, ArrayRef<Value*> operands) {
  return builder.CreateIntrinsic(operands[0]->getType(), instruction, operands);
}

// The instruction gives 8 bits, and one step of Newton's method doubles that. For the smallest
// denormals the square overflows, and the step is negative.
Value* estimateOnNeon(IRBuilder<>& builder, Value* floats) {
  Value* first = apply(builder, Intrinsic::aarch64_neon_frsqrte, floats);
  Value* step =
      apply(builder, Intrinsic::aarch64_neon_frsqrts, {floats, builder.CreateFMul(first, first)});
  return builder.CreateFMul(first, apply(builder, Intrinsic::fabs, step));
}

// These are more exact than the older ones, so the level uses them at every width. They also take
// a value for inactive lanes, and a mask.
Value* estimateOnAvx512(IRBuilder<>& builder, Value* floats) {
  const unsigned lanes = lengthOf(floats);
  const Intrinsic::ID narrow =
      lanes == 4 ? Intrinsic::x86_avx512_rsqrt14_ps_128 : Intrinsic::x86_avx512_rsqrt14_ps_256;
  return apply(builder, lanes == 16 ? Intrinsic::x86_avx512_rsqrt14_ps_512 : narrow,
               {floats, floats, Constant::getAllOnesValue(builder.getIntNTy(std::max(lanes, 8U)))});
}

}  // namespace

// LLVM has no shuffle with variable indices. The backend makes one of a vector that is picked
// element by element, but not once a loop's invariant indices have been moved out of it.
Value* permuteWords(IRBuilder<>& builder, Value* words, Value* indices) {
  if (lengthOf(words) == 8) return apply(builder, Intrinsic::x86_avx2_permd, {words, indices});
  if (lengthOf(words) == 16)
    return apply(builder, Intrinsic::x86_avx512_permvar_si_512, {words, indices});

  const auto each = [&](uint32_t number) { return ConstantInt::get(indices->getType(), number); };
  Value* bytes = builder.CreateAdd(builder.CreateMul(indices, each(0x04040404)), each(0x03020100));
  Type* type = FixedVectorType::get(builder.getInt8Ty(), 16);
  Intrinsic::ID lookUp = Intrinsic::x86_ssse3_pshuf_b_128;
  if (isAArch64) lookUp = Intrinsic::aarch64_neon_tbl1;
  return builder.CreateBitCast(
      apply(builder, lookUp,
            {builder.CreateBitCast(words, type), builder.CreateBitCast(bytes, type)}),
      words->getType());
}

Value* permuteWords(IRBuilder<>& builder, Value* low, Value* high, Value* indices) {
  return apply(builder, Intrinsic::x86_avx512_vpermi2var_d_512, {low, indices, high});
}

Value* addByteProducts(IRBuilder<>& builder, Value* sums, Value* unsignedBytes,
                       Value* signedBytes) {
  const Intrinsic::ID narrow =
      lengthOf(sums) == 4 ? Intrinsic::x86_avx512_vpdpbusd_128 : Intrinsic::x86_avx512_vpdpbusd_256;
  const Intrinsic::ID instruction =
      lengthOf(sums) == 16 ? Intrinsic::x86_avx512_vpdpbusd_512 : narrow;
  // LLVM's releases differ in the factors' type.
  Type* factors = Intrinsic::getType(builder.getContext(), instruction)->getParamType(1);
  return apply(builder, instruction,
               {sums, builder.CreateBitCast(unsignedBytes, factors),
                builder.CreateBitCast(signedBytes, factors)});
}

Value* estimateRsqrt(IRBuilder<>& builder, Value* floats, CpuLevel level) {
  if (level == CpuLevel::neon) return estimateOnNeon(builder, floats);
  if (level == CpuLevel::avx512) return estimateOnAvx512(builder, floats);
  return apply(
      builder,
      lengthOf(floats) == 4 ? Intrinsic::x86_sse_rsqrt_ps : Intrinsic::x86_avx_rsqrt_ps_256,
      floats);
}

// On AArch64 a release orders them like any other store.
Value* depositBits(IRBuilder<>& builder, Value* bits, uint64_t places) {
  return apply(builder, Intrinsic::x86_bmi_pdep_64, {bits, builder.getInt64(places)});
}

void fenceStreamedStores(IRBuilder<>& builder) {
  if (!isAArch64) builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::x86_sse_sfence, {});
}

}  // namespace weft
