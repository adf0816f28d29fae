#include "compiler/frontend/unsupported_features.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/address_space.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// Besides these, an intrinsic is allowed only if it is pure arithmetic or a hint.
constexpr Intrinsic::ID harmlessIntrinsics[] = {
    Intrinsic::memcpy,           Intrinsic::memcpy_inline,     Intrinsic::memmove,
    Intrinsic::memset,           Intrinsic::memset_inline,     Intrinsic::prefetch,
    Intrinsic::readcyclecounter, Intrinsic::readsteadycounter, Intrinsic::get_rounding,
    Intrinsic::annotation};

// They touch no memory by LLVM's account, but walk the stack of the application's thread.
constexpr Intrinsic::ID stackIntrinsics[] = {Intrinsic::frameaddress, Intrinsic::returnaddress};

bool isAllowed(const IntrinsicInst& call) {
  const Function& intrinsic = *call.getCalledFunction();
  const Intrinsic::ID id = intrinsic.getIntrinsicID();
  if (is_contained(stackIntrinsics, id)) return false;
  return (intrinsic.doesNotAccessMemory() && intrinsic.willReturn()) ||
         call.isAssumeLikeIntrinsic() || is_contained(harmlessIntrinsics, id);
}

const char* unsupportedNameOf(const Type& type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(&type);
      vector && vector->getNumElements() > 256)
    return "a vector of more than 256 elements";
  if (type.getScalarType()->isFP128Ty()) return "long double";
  if (type.getScalarType()->isBFloatTy()) return "__bf16";
  if (type.isPointerTy() && type.getPointerAddressSpace() > genericSpace)
    return "a numbered address space";
  return nullptr;
}

std::string unsupportedVariable(const AllocaInst& variable) {
  if (!variable.isStaticAlloca()) return "allocates private memory at run time";
  const std::optional<TypeSize> bytes = variable.getAllocationSize(variable.getDataLayout());
  if (!bytes || *bytes > limits::privateBytes) return "has a private variable of more than 256 MiB";
  return {};
}

}  // namespace

std::string unsupportedFeatureOf(const Instruction& instruction) {
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return unsupportedVariable(*variable);
  if (isa<IndirectBrInst>(instruction)) return "has a computed goto";

  const char* type = unsupportedNameOf(*instruction.getType());
  for (const Value* operand : instruction.operands())
    if (!type) type = unsupportedNameOf(*operand->getType());
  if (type) return std::string("uses ") + type + ", which the device does not support";

  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction); call && !isAllowed(*call))
    return ("uses a built-in of Clang's that the device does not support (" +
            call->getCalledFunction()->getName() + ")")
        .str();
  return {};
}

}  // namespace weft
