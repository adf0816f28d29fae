#include "compiler/lower/expand_constant_powers.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

#include "compiler/ir/builtin_table.h"
#include "compiler/ir/rewriting.h"

namespace weft {

using namespace llvm;

namespace {

// Each rounding costs at most 1 ulp of the 16 that the specification allows.
constexpr double mostRoundings = 12;

// half has a tighter bound, and stays with the library.
bool isPower(const Function& function) {
  const Type* element = function.getReturnType()->getScalarType();
  return builtinOf(function).kind == BuiltinKind::power &&
         (element->isFloatTy() || element->isDoubleTy()) &&

         function.arg_size() == 2 && function.getArg(0)->getType() == function.getReturnType();
}

std::optional<double> constantValue(Value* value) {
  using namespace PatternMatch;
  if (const APFloat* real = nullptr; match(value, m_APFloat(real))) return real->convertToDouble();
  if (const APInt* integer = nullptr; match(value, m_APInt(integer)))
    return integer->signedRoundToDouble();
  return std::nullopt;
}

// Unlike sqrt, it is positive for minus zero and minus infinity.
Value* powerOfOneHalf(IRBuilder<>& builder, Value* x) {
  Type* type = x->getType();
  Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt,
                                             builder.CreateFAdd(x, ConstantFP::getZero(type)));
  Value* isLowest = builder.CreateFCmpOEQ(x, ConstantFP::getInfinity(type, true));
  return builder.CreateSelect(isLowest, ConstantFP::getInfinity(type), root);
}

Value* multiplyOut(IRBuilder<>& builder, Value* base, unsigned count) {
  if (count <= 1) return count == 1 ? base : ConstantFP::get(base->getType(), 1);
  Value* root = multiplyOut(builder, base, count / 2);
  Value* square = builder.CreateFMul(root, root);
  return count % 2 ? builder.CreateFMul(square, base) : square;
}

Value* expand(IRBuilder<>& builder, CallInst& call) {
  const std::optional<double> known = constantValue(call.getArgOperand(1));
  if (!known) return nullptr;
  const double exponent = *known;
  const bool needsRoot = exponent != std::trunc(exponent);
  const bool needsDivision = exponent < 0;
  const double count = std::abs(needsRoot ? 2 * exponent : exponent);
  const double roundings = count * (1 + needsRoot + needsDivision) - 1;
  if (count != std::trunc(count) || roundings > mostRoundings) return nullptr;

  builder.setFastMathFlags(call.getFastMathFlags());
  Value* base = call.getArgOperand(0);
  if (needsRoot) base = powerOfOneHalf(builder, base);
  // Dividing last could overflow on the way to a denormal.
  if (needsDivision) base = builder.CreateFDiv(ConstantFP::get(base->getType(), 1), base);
  return multiplyOut(builder, base, static_cast<unsigned>(count));
}

}  // namespace

void expandConstantPowers(Module& module) {
  for (Function& function : make_early_inc_range(module))
    if (isPower(function)) replaceCalls(function, expand);
}

}  // namespace weft
