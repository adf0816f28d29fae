#include "compiler/passes/bind_vector_math.h"

#include <fmt/format.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/jit/software_fma.h"
#include "compiler/primitives.h"
#include "compiler/vectorize/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

// For registers of 4, 8 and 16 floats. AVX-512's estimates are more exact than the older ones, so
// that level uses them at every width.
constexpr std::array olderEstimates = {Intrinsic::x86_sse_rsqrt_ps,
                                       Intrinsic::x86_avx_rsqrt_ps_256};
constexpr std::array avx512Estimates = {Intrinsic::x86_avx512_rsqrt14_ps_128,
                                        Intrinsic::x86_avx512_rsqrt14_ps_256,
                                        Intrinsic::x86_avx512_rsqrt14_ps_512};

// Spare lanes repeat the last element, because a stray value could send SLEEF down a slow path.
Value* padded(IRBuilder<>& builder, Value* value, unsigned first, unsigned lanes) {
  if (!value->getType()->isVectorTy()) return builder.CreateVectorSplat(lanes, value);
  const unsigned count = elementCount(value->getType());
  if (count == lanes) return value;
  SmallVector<int, 16> mask;
  for (unsigned lane = 0; lane < lanes; lane++) mask.push_back(std::min(first + lane, count - 1));
  return builder.CreateShuffleVector(value, mask);
}

// Replaces `call` by one call of `callee` for each register of its operands.
void callByRegister(CallInst& call, Function& callee) {
  IRBuilder<> builder(&call);
  const unsigned count = elementCount(call.getType());
  const unsigned lanes = elementCount(callee.getReturnType());
  SmallVector<Value*> parts;
  for (unsigned first = 0; first < count; first += lanes) {
    SmallVector<Value*, 3> arguments;
    for (Value* operand : call.args()) arguments.push_back(padded(builder, operand, first, lanes));
    // AVX-512's estimates also take a value for inactive lanes, and a mask.
    if (callee.arg_size() > arguments.size())
      arguments.append({arguments[0], Constant::getAllOnesValue(callee.getArg(2)->getType())});
    parts.push_back(builder.CreateCall(&callee, arguments));
  }
  Value* whole = parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
  call.replaceAllUsesWith(count == 1 ? builder.CreateExtractElement(whole, uint64_t{0})
                                     : padded(builder, whole, 0, count));
  call.eraseFromParent();
}

Function& declareEstimate(Function& primitive, CpuLevel level) {
  const unsigned lanes = std::clamp(std::bit_ceil(elementCount(primitive.getReturnType())), 4U,
                                    registerBytes(level) / 4);
  const unsigned index = std::countr_zero(lanes / 4);
  return *Intrinsic::getOrInsertDeclaration(primitive.getParent(), level == CpuLevel::avx512
                                                                       ? avx512Estimates[index]
                                                                       : olderEstimates[index]);
}

unsigned registerLanes(const Function& function, CpuLevel level) {
  return registerBytes(level) * 8 / function.getReturnType()->getScalarSizeInBits();
}

// A function of the host that does for one register what `original` does for its operands.
Function& declareForRegister(Function& original, StringRef symbol, CpuLevel level) {
  Type* vector = FixedVectorType::get(original.getReturnType()->getScalarType(),
                                      registerLanes(original, level));
  auto* type = FunctionType::get(vector, SmallVector<Type*>(original.arg_size(), vector), false);
  auto* callee =
      cast<Function>(original.getParent()->getOrInsertFunction(symbol, type).getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->addFnAttr(Attribute::NonLazyBind);
  return *callee;
}

// SLEEF's forms for different instruction sets differ in the last bit, so even a scalar takes the
// form for a whole register.
Function& declareSleef(Function& primitive, StringRef name, CpuLevel level) {
  constexpr std::array instructionSets = {"sse2", "sse4", "avx2", "avx512f"};
  const auto [stem, rest] = name.split('_');
  const auto [ulp, letter] = rest.split('_');
  const std::string symbol =
      fmt::format("Sleef_{}{}{}_{}{}", stem.str(), letter.str(), registerLanes(primitive, level),
                  ulp.str(), instructionSets[static_cast<size_t>(level)]);
  return declareForRegister(primitive, symbol, level);
}

// Null if calls of `function` can stay as they are.
Function* replacementFor(Function& function, CpuLevel level) {
  if (function.getIntrinsicID() == Intrinsic::fma && level < CpuLevel::avx2) {
    const Type* element = function.getReturnType()->getScalarType();
    if (element->isFloatTy()) return &declareForRegister(function, softwareFmaFloatName, level);
    if (element->isDoubleTy()) return &declareForRegister(function, softwareFmaDoubleName, level);
  }

  StringRef name = function.getName().split('.').first;
  if (!function.isDeclaration() || !name.consume_front(elementWisePrefix)) return nullptr;
  return name == "rsqrt" ? &declareEstimate(function, level) : &declareSleef(function, name, level);
}

// Only code that was not widened still has such calls, so the one work-item is all the lanes.
void lowerAllLanes(Function& primitive) {
  for (User* user : make_early_inc_range(primitive.users())) {
    auto& call = cast<CallInst>(*user);
    IRBuilder<> builder(&call);
    Value* condition = call.getArgOperand(0);
    call.replaceAllUsesWith(condition->getType()->isVectorTy() ? allLanes(builder, condition)
                                                               : condition);
    call.eraseFromParent();
  }
}

}  // namespace

void bindVectorMath(Module& module, CpuLevel level) {
  for (Function& function : make_early_inc_range(module)) {
    // The backend's own estimate of a relaxed quotient can be 3 ulp out, where 2.5 are allowed.
    if (!function.isDeclaration()) function.addFnAttr("reciprocal-estimates", "!divf,!vec-divf");
    if (function.getName().starts_with(allLanesName)) lowerAllLanes(function);
    Function* replacement = replacementFor(function, level);
    if (!replacement) continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto& call = cast<CallInst>(*user);
      // A limit below the register's width would pass each vector in two halves.
      call.getFunction()->removeFnAttr("min-legal-vector-width");
      callByRegister(call, *replacement);
    }
    function.eraseFromParent();
  }
}

}  // namespace weft
