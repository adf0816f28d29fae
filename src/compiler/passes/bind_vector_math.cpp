#include "compiler/passes/bind_vector_math.h"

#include <fmt/format.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/primitives.h"

namespace weft {

using namespace llvm;

namespace {

// Intrinsics for registers of 4, 8 and 16 floats. AVX-512's are more exact than the older ones, so
// that level uses them at every width.
struct Estimate {
  StringLiteral name;
  std::array<Intrinsic::ID, 2> plain;
  std::array<Intrinsic::ID, 3> avx512;
};

constexpr Estimate estimates[] = {
    {"rsqrt",
     {Intrinsic::x86_sse_rsqrt_ps, Intrinsic::x86_avx_rsqrt_ps_256},
     {Intrinsic::x86_avx512_rsqrt14_ps_128, Intrinsic::x86_avx512_rsqrt14_ps_256,
      Intrinsic::x86_avx512_rsqrt14_ps_512}},
    {"rcp",
     {Intrinsic::x86_sse_rcp_ps, Intrinsic::x86_avx_rcp_ps_256},
     {Intrinsic::x86_avx512_rcp14_ps_128, Intrinsic::x86_avx512_rcp14_ps_256,
      Intrinsic::x86_avx512_rcp14_ps_512}},
};

unsigned elementCount(const Type* type) {
  const auto* vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

// Spare lanes repeat the last element, because a stray value could send SLEEF down a slow path.
Value* slice(IRBuilder<>& builder, Value* value, unsigned first, unsigned lanes) {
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
    for (Value* operand : call.args()) arguments.push_back(slice(builder, operand, first, lanes));
    // AVX-512's estimates also take a value for inactive lanes, and a mask.
    if (callee.arg_size() > arguments.size())
      arguments.append({arguments[0], Constant::getAllOnesValue(callee.getArg(2)->getType())});
    parts.push_back(builder.CreateCall(&callee, arguments));
  }
  Value* whole = parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
  call.replaceAllUsesWith(count == 1 ? builder.CreateExtractElement(whole, uint64_t{0})
                                     : slice(builder, whole, 0, count));
  call.eraseFromParent();
}

Function& declareEstimate(Function& primitive, const Estimate& estimate, CpuLevel level) {
  const unsigned lanes = std::clamp(std::bit_ceil(elementCount(primitive.getReturnType())), 4U,
                                    registerBytes(level) / 4);
  const unsigned index = std::countr_zero(lanes / 4);
  return *Intrinsic::getOrInsertDeclaration(primitive.getParent(), level == CpuLevel::avx512
                                                                       ? estimate.avx512[index]
                                                                       : estimate.plain[index]);
}

// SLEEF's forms for different instruction sets differ in the last bit, so even a scalar takes the
// form for a whole register.
Function& declareSleef(Function& primitive, StringRef name, CpuLevel level) {
  constexpr std::array instructionSets = {"sse2", "sse4", "avx2", "avx512f"};
  Type* element = primitive.getReturnType()->getScalarType();
  const unsigned lanes = registerBytes(level) * 8 / element->getScalarSizeInBits();
  const auto [stem, rest] = name.split('_');
  const auto [ulp, letter] = rest.split('_');
  const std::string symbol = fmt::format("Sleef_{}{}{}_{}{}", stem.str(), letter.str(), lanes,
                                         ulp.str(), instructionSets[static_cast<size_t>(level)]);

  Type* vector = FixedVectorType::get(element, lanes);
  auto* type = FunctionType::get(vector, SmallVector<Type*>(primitive.arg_size(), vector), false);
  auto* callee =
      cast<Function>(primitive.getParent()->getOrInsertFunction(symbol, type).getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->addFnAttr(Attribute::NonLazyBind);
  return *callee;
}

}  // namespace

void bindVectorMath(Module& module, CpuLevel level) {
  for (Function& primitive : make_early_inc_range(module)) {
    StringRef name = primitive.getName().split('.').first;
    if (!primitive.isDeclaration() || !name.consume_front(elementWisePrefix)) continue;

    const Estimate* estimate = std::ranges::find(estimates, name, &Estimate::name);
    Function& callee = estimate != std::end(estimates)
                           ? declareEstimate(primitive, *estimate, level)
                           : declareSleef(primitive, name, level);
    for (User* user : make_early_inc_range(primitive.users())) {
      auto& call = cast<CallInst>(*user);
      // A limit below the register's width would pass each vector in two halves.
      call.getFunction()->removeFnAttr("min-legal-vector-width");
      callByRegister(call, callee);
    }
    primitive.eraseFromParent();
  }
}

}  // namespace weft
