#include "compiler/target/expand_operations.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace weft {

using namespace llvm;
using namespace PatternMatch;

namespace {

constexpr unsigned floatBias = 127;

Constant* like(const Value* value, uint64_t number) {
  return ConstantInt::get(value->getType(), number);
}

// The sign bit and the exponent field of each 32-bit integer as a float.
Value* signAndExponent(IRBuilder<>& builder, Value* x) {
  Value* real = builder.CreateSIToFP(x, x->getType()->getWithNewType(builder.getFloatTy()));
  return builder.CreateLShr(builder.CreateBitCast(real, x->getType()), 23);
}

Value* leadingZeros(IRBuilder<>& builder, Value* x) {
  // A zero below the leading one keeps rounding from reaching the next power of two.
  x = builder.CreateAnd(x, builder.CreateNot(builder.CreateLShr(x, 8)));
  Value* count = builder.CreateSub(like(x, floatBias + 31), signAndExponent(builder, x));
  count = builder.CreateBinaryIntrinsic(Intrinsic::smax, count, like(x, 0));
  return builder.CreateBinaryIntrinsic(Intrinsic::smin, count, like(x, 32));
}

Value* trailingZeros(IRBuilder<>& builder, Value* x) {
  Value* lowestOne = builder.CreateAnd(x, builder.CreateNeg(x));
  Value* exponent = builder.CreateAnd(signAndExponent(builder, lowestOne), 0xff);
  Value* count = builder.CreateSub(exponent, like(x, floatBias));
  return builder.CreateBinaryIntrinsic(Intrinsic::umin, count, like(x, 32));
}

// The high half of a product of unsigned 64-bit integers, from the products of their halves.
Value* highProduct(IRBuilder<>& builder, Value* x, Value* y) {
  const auto low = [&](Value* value) { return builder.CreateAnd(value, UINT32_MAX); };
  const auto high = [&](Value* value) { return builder.CreateLShr(value, 32); };
  const std::array xs = {low(x), high(x)};
  const std::array ys = {low(y), high(y)};
  const auto plusProduct = [&](Value* sum, unsigned i, unsigned j) {
    return builder.CreateAdd(sum, builder.CreateMul(xs[i], ys[j]));
  };
  Value* first = plusProduct(high(builder.CreateMul(xs[0], ys[0])), 1, 0);
  Value* second = plusProduct(low(first), 0, 1);
  Value* carries = high(first);
  return plusProduct(builder.CreateAdd(carries, high(second)), 1, 1);
}

// The same for 128-bit factors. Null unless both are unsigned, or both signed, 64-bit numbers.
Value* highProductOfExtended(IRBuilder<>& builder, std::array<Value*, 2> factors) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  const bool areUnsigned = all_of(factors, [&](const Value* factor) {
    return computeKnownBits(factor, layout).countMinLeadingZeros() >= 64;
  });
  const bool areSigned = all_of(factors, [&](const Value* factor) {
    // The analysis does not see through a splat.
    const Value* scalar = getSplatValue(factor);
    return ComputeNumSignBits(scalar ? scalar : factor, layout) > 64;
  });
  if (!areUnsigned && !areSigned) return nullptr;
  for (Value*& factor : factors)
    factor = builder.CreateTrunc(factor, factor->getType()->getWithNewBitWidth(64));
  Value* result = highProduct(builder, factors[0], factors[1]);
  if (areUnsigned) return result;
  // Read as unsigned, a negative factor is too large by 2^64.
  for (const unsigned i : {0, 1})
    result = builder.CreateSub(
        result, builder.CreateAnd(builder.CreateAShr(factors[i], 63), factors[1 - i]));
  return result;
}

Value* expand(Instruction& instruction, CpuLevel level) {
  if (!instruction.getType()->isVectorTy()) return nullptr;
  IRBuilder<> builder(&instruction);
  Value* x = nullptr;
  Value* y = nullptr;
  const bool countsZeros = level == CpuLevel::avx512 || level == CpuLevel::neon;
  if (instruction.getType()->isIntOrIntVectorTy(32) && !countsZeros) {
    if (match(&instruction, m_Intrinsic<Intrinsic::ctlz>(m_Value(x))))
      return leadingZeros(builder, x);
    if (match(&instruction, m_Intrinsic<Intrinsic::cttz>(m_Value(x))))
      return trailingZeros(builder, x);
  }
  if (instruction.getType()->isIntOrIntVectorTy(128) &&
      match(&instruction, m_LShr(m_Mul(m_Value(x), m_Value(y)), m_SpecificInt(64))))
    if (Value* high = highProductOfExtended(builder, {x, y}))
      return builder.CreateZExt(high, instruction.getType());
  return nullptr;
}

}  // namespace

void expandOperations(Module& module, CpuLevel level) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (Value* replacement = expand(instruction, level))
        instruction.replaceAllUsesWith(replacement);
}

}  // namespace weft
