#include "compiler/analysis/object_set.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/optimize/address_space_aliasing.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// No other object of this kind shares a byte with it.
bool hasOwnMemory(const Value* object) {
  return isa<AllocaInst, GlobalVariable>(object) ||
         (spaceOf(object) == localSpace && bufferWith(bufferAttribute, object));
}

bool mayShareMemory(const Value* a, const Value* b) {
  return a == b || !(areApart(a, b) || (hasOwnMemory(a) && hasOwnMemory(b)));
}

}  // namespace

ObjectSet ObjectSet::readBy(const Instruction& instruction) {
  return instruction.mayReadFromMemory() && !isa<StoreInst>(instruction)
             ? accessedBy(instruction, /*isWrite=*/false)
             : ObjectSet();
}

ObjectSet ObjectSet::writtenBy(const Instruction& instruction) {
  return instruction.mayWriteToMemory() && !isa<LoadInst>(instruction)
             ? accessedBy(instruction, /*isWrite=*/true)
             : ObjectSet();
}

ObjectSet ObjectSet::accessedBy(const Instruction& instruction, bool isWrite) {
  ObjectSet set;
  if (const Value* pointer = accessedPointer(instruction)) set.addTargetsOf(pointer);
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || call->isLifetimeStartOrEnd()) return set;
  // Intrinsics and primitives reach the kernel's memory only through their arguments.
  set.holdsEverything_ = !call->getCalledFunction()->isDeclaration();
  for (const Use& argument : call->args()) {
    const unsigned index = argument.getOperandNo();
    if (argument->getType()->isPointerTy() &&
        !(isWrite ? call->onlyReadsMemory(index) : call->onlyWritesMemory(index)))
      set.addTargetsOf(argument);
  }
  return set;
}

void ObjectSet::addTargetsOf(const Value* pointer) {
  SmallVector<const Value*, 2> objects;
  getUnderlyingObjects(pointer, objects);
  insertAll(objects_, objects);
}

void ObjectSet::add(const ObjectSet& other) {
  // Comparing sets must stay cheap in the largest kernel.
  constexpr size_t mostObjects = 256;
  holdsEverything_ |= other.holdsEverything_ || objects_.size() > mostObjects;
  if (!holdsEverything_) insertAll(objects_, other.objects_);
}

bool ObjectSet::mayOverlap(const ObjectSet& other) const {
  if (isEmpty() || other.isEmpty()) return false;
  return holdsEverything_ || other.holdsEverything_ || any_of(objects_, [&](const Value* own) {
           return any_of(other.objects_,
                         [&](const Value* theirs) { return mayShareMemory(own, theirs); });
         });
}

const Value* accessedPointer(const Instruction& instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return instruction.getOperand(0);
  return getLoadStorePointerOperand(&instruction);
}

bool isDeviceFence(const Instruction& instruction) {
  const auto* fence = dyn_cast<FenceInst>(&instruction);
  return fence && fence->getSyncScopeID() != SyncScope::SingleThread;
}

}  // namespace weft
