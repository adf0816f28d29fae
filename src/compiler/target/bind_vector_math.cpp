#include "compiler/target/bind_vector_math.h"

#include <fmt/format.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"
#include "compiler/ir/wide_values.h"
#include "compiler/target/instruction_set.h"
#include "compiler/target/software_fma.h"

namespace weft {

using namespace llvm;

namespace {

// Spare lanes repeat the last element, because a stray value could send SLEEF down a slow path.
Value* padded(IRBuilder<>& builder, Value* value, unsigned first, unsigned lanes) {
  if (!value->getType()->isVectorTy()) return builder.CreateVectorSplat(lanes, value);
  const unsigned count = elementCount(value->getType());
  if (count == lanes) return value;
  SmallVector<int, 16> mask;
  for (unsigned lane = 0; lane < lanes; lane++) mask.push_back(std::min(first + lane, count - 1));
  return builder.CreateShuffleVector(value, mask);
}

// What takes the place of a function, for `lanes` of its elements at a time.
struct Replacement {
  unsigned lanes;
  std::function<Value*(IRBuilder<>&, ArrayRef<Value*> operands)> emit;
};

Value* byRegisters(IRBuilder<>& builder, CallInst& call, const Replacement& replacement) {
  const unsigned count = elementCount(call.getType());
  const unsigned lanes = replacement.lanes;
  SmallVector<Value*> parts;
  for (unsigned first = 0; first < count; first += lanes) {
    SmallVector<Value*, 3> operands;
    for (Value* operand : call.args()) operands.push_back(padded(builder, operand, first, lanes));
    parts.push_back(replacement.emit(builder, operands));
  }
  Value* whole = parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
  return count == 1 ? builder.CreateExtractElement(whole, uint64_t{0})
                    : padded(builder, whole, 0, count);
}

Replacement byEstimate(Function& primitive, CpuLevel level) {
  const unsigned lanes = std::clamp(std::bit_ceil(elementCount(primitive.getReturnType())), 4U,
                                    registerBytes(level) / 4);
  return {lanes, [level](IRBuilder<>& builder, ArrayRef<Value*> operands) {
            return estimateRsqrt(builder, operands[0], level);
          }};
}

unsigned registerLanes(const Function& function, CpuLevel level) {
  return registerBytes(level) * 8 / function.getReturnType()->getScalarSizeInBits();
}

// A function of the host that does for one register what `original` does for its operands.
Replacement byHost(Function& original, StringRef symbol, CpuLevel level) {
  const unsigned lanes = registerLanes(original, level);
  Type* vector = FixedVectorType::get(original.getReturnType()->getScalarType(), lanes);
  auto* type = FunctionType::get(vector, SmallVector<Type*>(original.arg_size(), vector), false);
  auto* callee =
      cast<Function>(original.getParent()->getOrInsertFunction(symbol, type).getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->addFnAttr(Attribute::NonLazyBind);
  return {lanes, [callee](IRBuilder<>& builder, ArrayRef<Value*> operands) {
            return builder.CreateCall(callee, operands);
          }};
}

// SLEEF's forms for different instruction sets differ in the last bit, so even a scalar takes the
// form for a whole register. Only its deterministic forms, "finz" with fused multiply-add and
// "cinz" without, keep a lane's result independent of the other lanes.
Replacement bySleef(Function& primitive, StringRef name, CpuLevel level) {
  constexpr std::array instructionSets = {"sse2", "advsimd", "sse4", "avx2", "avx512f"};
  const auto [stem, rest] = name.split('_');
  const auto [ulp, letter] = rest.split('_');
  const std::string symbol = fmt::format("Sleef_{}_{}{}{}_{}{}", hasFma(level) ? "finz" : "cinz",
                                         stem.str(), letter.str(), registerLanes(primitive, level),
                                         ulp.str(), instructionSets[static_cast<size_t>(level)]);
  return byHost(primitive, symbol, level);
}

// None if calls of `function` can stay as they are.
std::optional<Replacement> replacementFor(Function& function, CpuLevel level) {
  if (function.getIntrinsicID() == Intrinsic::fma && !hasFma(level)) {
    const Type* element = function.getReturnType()->getScalarType();
    if (element->isFloatTy()) return byHost(function, softwareFmaFloatName, level);
    if (element->isDoubleTy()) return byHost(function, softwareFmaDoubleName, level);
  }

  switch (primitiveOf(function)) {
    case Primitive::rsqrtEstimate: return byEstimate(function, level);
    case Primitive::vectorMath: return bySleef(function, memberNameOf(function), level);
    default: return std::nullopt;
  }
}

// Only code that was not widened still has such calls, so the one work-item is all the lanes.
Value* holdsInOneLane(IRBuilder<>& builder, CallInst& call) {
  Value* condition = call.getArgOperand(0);
  return condition->getType()->isVectorTy() ? allLanes(builder, condition) : condition;
}

}  // namespace

void bindVectorMath(Module& module, CpuLevel level) {
  for (Function& function : make_early_inc_range(module)) {
    // The backend's own estimate of a relaxed quotient can be 3 ulp out, where 2.5 are allowed.
    if (!function.isDeclaration()) function.addFnAttr("reciprocal-estimates", "!divf,!vec-divf");
    if (isPrimitive(function, Primitive::allLanes)) {
      replaceCalls(function, holdsInOneLane);
    } else if (const std::optional<Replacement> replacement = replacementFor(function, level)) {
      replaceCalls(function, [&](IRBuilder<>& builder, CallInst& call) {
        // A limit below the register's width would pass each vector in two halves.
        call.getFunction()->removeFnAttr("min-legal-vector-width");
        return byRegisters(builder, call, *replacement);
      });
    }
  }
}

}  // namespace weft
