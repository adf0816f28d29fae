#include "compiler/passes/describe_buffers.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/address_space.h"
#include "compiler/buffer_attributes.h"

namespace weft {

using namespace llvm;

namespace {

bool isOnlyWritten(const Value& pointer) {
  return all_of(pointer.uses(), [](const Use& use) {
    if (const auto* store = dyn_cast<StoreInst>(use.getUser()))
      return store->isSimple() && use.getOperandNo() == StoreInst::getPointerOperandIndex();
    return isa<GetElementPtrInst, AddrSpaceCastInst>(use.getUser()) &&
           isOnlyWritten(*use.getUser());
  });
}

bool holdsBufferPointer(const Type* type) {
  if (type->isPointerTy())
    return is_contained({globalSpace, genericSpace}, type->getPointerAddressSpace());
  return any_of(type->subtypes(), holdsBufferPointer);
}

// An image's pixels come from an invariant load, and the launch knows their size.
bool findsPointer(const Instruction& instruction) {
  return isa<LoadInst, IntToPtrInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
         holdsBufferPointer(instruction.getType()) &&
         !instruction.hasMetadata(LLVMContext::MD_invariant_load);
}

}  // namespace

void describeBuffers(Function& kernel, const KernelInfo& info, const VariantKey& key) {
  for (auto [index, argument] : enumerate(info.arguments)) {
    Argument& parameter = *kernel.getArg(index);
    if (parameter.getType()->isPointerTy())
      parameter.addAttr(Attribute::get(kernel.getContext(), bufferAttribute));
    if (argument.kind != ArgumentKind::globalPointer || !key.hasDistinctBuffers) continue;
    parameter.addAttr(Attribute::get(kernel.getContext(), distinctAttribute));
    if (index < 64 && (key.vastBuffers >> index & 1) && isOnlyWritten(parameter))
      parameter.addAttr(Attribute::get(kernel.getContext(), streamedAttribute));
  }
}

bool mayLeaveItsBuffers(const Module& module) {
  return any_of(module, [](const Function& function) {
    return any_of(instructions(function), findsPointer);
  });
}

}  // namespace weft
