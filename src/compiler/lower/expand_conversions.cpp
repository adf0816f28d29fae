#include "compiler/lower/expand_conversions.h"

#include <cmath>

#include "compiler/analysis/float_range.h"
#include "compiler/ir/rewriting.h"

namespace weft {

using namespace llvm;

namespace {

Value* expand(IRBuilder<>& builder, Value* x, Type* type, bool isSigned) {
  if (x->getType()->getScalarType()->isHalfTy())
    x = builder.CreateFPExt(x, x->getType()->getWithNewType(builder.getFloatTy()));
  const unsigned bits = type->getScalarSizeInBits();
  const int valueBits = static_cast<int>(bits) - isSigned;
  const double pastHighest = std::ldexp(1.0, valueBits);
  // -0.5 converts to zero. With zero itself, x86 would compare and mask instead of taking a
  // maximum.
  const double lowest = isSigned ? -pastHighest : -0.5;
  const auto constant = [&](double value) { return ConstantFP::get(x->getType(), value); };
  const FloatRange range = rangeOf(*x);

  Value* clamped = x;
  // For an unsigned type, raising a NaN to the lowest value also makes it zero.
  if (range.low < lowest || (range.mayBeNan && !isSigned))
    clamped = builder.CreateSelect(builder.CreateFCmpOGT(x, constant(lowest)), x, constant(lowest));
  if (range.mayBeNan && isSigned)
    clamped = builder.CreateSelect(builder.CreateFCmpORD(x, x), clamped, constant(0));

  const bool mayOverflow = range.high >= pastHighest;
  const bool holdsHighest = valueBits <= x->getType()->getFPMantissaWidth();
  if (mayOverflow && holdsHighest) {
    Constant* highest = constant(pastHighest - 1);
    clamped = builder.CreateSelect(builder.CreateFCmpOLT(clamped, highest), clamped, highest);
  }

  // The instructions give a signed int. Saying so lets a later widening cancel the narrowing.
  Value* result = nullptr;
  if (bits < 32)
    result = builder.CreateTrunc(builder.CreateFPToSI(clamped, type->getWithNewBitWidth(32)), type);
  else if (isSigned || range.high < pastHighest / 2)
    result = builder.CreateFPToSI(clamped, type);
  else
    result = builder.CreateFPToUI(clamped, type);
  if (!mayOverflow || holdsHighest) return result;
  return builder.CreateSelect(builder.CreateFCmpOLT(clamped, constant(pastHighest)), result,
                              ConstantInt::get(type, APInt::getLowBitsSet(bits, valueBits)));
}

// Whether the integer is only ever converted back to the type that it came from.
bool onlyRounds(const CallInst& conversion, bool isSigned) {
  const Type* real = conversion.getArgOperand(0)->getType();
  return !real->getScalarType()->isHalfTy() && all_of(conversion.users(), [&](const User* user) {
    return user->getType() == real && (isSigned ? isa<SIToFPInst>(user) : isa<UIToFPInst>(user));
  });
}

// What a conversion and the way back give, in half the time.
Value* roundTrip(IRBuilder<>& builder, Value* x, const Type* integer, bool isSigned) {
  const double pastHighest =
      std::ldexp(1.0, static_cast<int>(integer->getScalarSizeInBits()) - isSigned);
  const auto constant = [&](double value) { return ConstantFP::get(x->getType(), value); };
  const FloatRange range = rangeOf(*x);
  Value* result = x;
  if (const double lowest = isSigned ? -pastHighest : 0; range.low < lowest || range.mayBeNan)
    result = builder.CreateSelect(builder.CreateFCmpOGT(x, constant(lowest)), x, constant(lowest));
  // If the type cannot hold the highest value, that rounds just as it would on the way back.
  if (Constant* highest = constant(pastHighest - 1); range.high >= pastHighest)
    result = builder.CreateSelect(builder.CreateFCmpOLT(result, highest), result, highest);
  // An integer has no negative zero.
  result = builder.CreateFAdd(builder.CreateUnaryIntrinsic(Intrinsic::trunc, result), constant(0));
  return range.mayBeNan && isSigned
             ? builder.CreateSelect(builder.CreateFCmpORD(x, x), result, constant(0))
             : result;
}

}  // namespace

void expandConversions(Module& module) {
  // These wait until the end, since the range of an integer's conversion is easier to see.
  SmallVector<std::pair<User*, Value*>> waysBack;
  for (Function& function : make_early_inc_range(module)) {
    const bool isSigned = function.getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!isSigned && function.getIntrinsicID() != Intrinsic::fptoui_sat) continue;
    replaceCalls(function, [&](IRBuilder<>& builder, CallInst& call) {
      Value* x = call.getArgOperand(0);
      if (onlyRounds(call, isSigned)) {
        Value* rounded = roundTrip(builder, x, call.getType(), isSigned);
        for (User* user : call.users()) waysBack.emplace_back(user, rounded);
      }
      return expand(builder, x, call.getType(), isSigned);
    });
  }
  for (const auto& [conversion, rounded] : waysBack) conversion->replaceAllUsesWith(rounded);
}

}  // namespace weft
