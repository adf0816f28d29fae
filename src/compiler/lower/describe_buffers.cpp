#include "compiler/lower/describe_buffers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

#include "compiler/analysis/object_set.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/buffer_attributes.h"
#include "compiler/ir/primitives.h"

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
    return is_contained({globalSpace, constantSpace, genericSpace}, type->getPointerAddressSpace());
  return any_of(type->subtypes(), holdsBufferPointer);
}

// Streamed stores are fenced only at the end of a box, and an earlier signal would overtake them.
bool maySignal(const Instruction& instruction) {
  if (isa<FenceInst>(instruction)) return isDeviceFence(instruction);
  if (callsPrimitive(instruction, Primitive::pipe)) return true;
  if (!instruction.isAtomic() && !instruction.isVolatile()) return false;
  const Value* pointer = accessedPointer(instruction);
  return !pointer || holdsBufferPointer(pointer->getType());
}

// An atomic addition whose result goes unused, and which orders nothing.
bool isBlindSum(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->use_empty() && update->getOrdering() == AtomicOrdering::Monotonic &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation());
}

// Returns false if the pointer has any other use.
bool findBlindSums(Value& pointer, SmallVector<Instruction*>& sums) {
  return all_of(pointer.users(), [&](User* user) {
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) return findBlindSums(*user, sums);
    return isBlindSum(*sums.emplace_back(cast<Instruction>(user)));
  });
}

void markTallies(Argument& parameter) {
  SmallVector<Instruction*> sums;
  if (!findBlindSums(parameter, sums)) return;
  LLVMContext& context = parameter.getContext();
  Constant* index = ConstantInt::get(Type::getInt32Ty(context), parameter.getArgNo());
  for (Instruction* sum : sums)
    sum->setMetadata(tallyMark, MDNode::get(context, ConstantAsMetadata::get(index)));
}

// Whether a pointer in it is a number, or a distance from null.
bool holdsAddress(const Value* value) {
  if (const auto* step = dyn_cast<GEPOperator>(value);
      step && isa<ConstantPointerNull>(step->getPointerOperand()->stripPointerCasts()))
    return true;
  if (Operator::getOpcode(value) == Instruction::IntToPtr) return true;
  const auto isSuchConstant = [](const Use& use) {
    return isa<ConstantExpr, ConstantAggregate>(use) && holdsAddress(use);
  };
  return any_of(cast<User>(value)->operands(), isSuchConstant);
}

// An image's pixels come from an invariant load, and the launch knows their size.
bool findsPointer(const Instruction& instruction) {
  if (instruction.hasMetadata(LLVMContext::MD_invariant_load)) return false;
  const bool isRead =
      accessedPointer(instruction) || callsPrimitive(instruction, Primitive::anyHost);
  return (isRead && holdsBufferPointer(instruction.getType())) || holdsAddress(&instruction);
}

bool holdsAny(const Module& module, bool (*isWanted)(const Instruction&)) {
  return any_of(module,
                [&](const Function& function) { return any_of(instructions(function), isWanted); });
}

}  // namespace

void describeBuffers(Function& kernel, const KernelInfo& info, const VariantKey& key) {
  const bool mayStream = key.streamableBuffers != 0 && !holdsAny(*kernel.getParent(), maySignal);
  const bool mayDefer =
      info.synchronizes && !info.enqueues &&
      !holdsAny(*kernel.getParent(), [](const Instruction& instruction) {
        return findsPointer(instruction) || (maySignal(instruction) && !isBlindSum(instruction));
      });
  for (auto [index, argument] : enumerate(info.arguments)) {
    Argument& parameter = *kernel.getArg(index);
    if (parameter.getType()->isPointerTy())
      parameter.addAttr(Attribute::get(kernel.getContext(), bufferAttribute));
    if (argument.kind != ArgumentKind::globalPointer || !key.hasDistinctBuffers) continue;
    parameter.addAttr(Attribute::get(kernel.getContext(), distinctAttribute));
    if (mayDefer) markTallies(parameter);
    if (mayStream && index < 64 && (key.streamableBuffers >> index & 1) && isOnlyWritten(parameter))
      parameter.addAttr(Attribute::get(kernel.getContext(), streamedAttribute));
  }
}

bool mayLeaveItsBuffers(const Module& module) { return holdsAny(module, findsPointer); }

}  // namespace weft
