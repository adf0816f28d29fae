#include "compiler/instrument/sharing.h"

#include "compiler/ir/address_space.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

SmallVector<const Value*> objectsOf(const Access& access) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(access.pointer, objects, nullptr, 0);
  return objects;
}

bool acquires(const Instruction& instruction, bool hasFence) {
  // A volatile read stands for a relaxed atomic one, which acquires through a fence.
  if (!instruction.isAtomic())
    return hasFence && instruction.isVolatile() && !isa<StoreInst, MemSetInst>(instruction);
  if (instruction.use_empty()) return false;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return hasFence || isAcquireOrStronger(load->getOrdering());
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return hasFence || !update || isAcquireOrStronger(update->getOrdering());
}

bool releases(const Instruction& instruction) {
  return instruction.isAtomic() && !isa<LoadInst, FenceInst>(instruction);
}

// The instructions from a marked one on, along the code or against it.
DenseSet<const Instruction*> reachedFrom(const Function& kernel, bool isForward,
                                         function_ref<bool(const Instruction&)> isMarked) {
  DenseSet<const Instruction*> reached;
  SetVector<const BasicBlock*> whole;
  const auto walk = [&](const BasicBlock& block, bool isReached) {
    const auto visit = [&](const Instruction& instruction) {
      if (isReached |= isMarked(instruction); isReached) reached.insert(&instruction);
    };
    if (isForward)
      for_each(block, visit);
    else
      for_each(reverse(block), visit);
    if (isReached && isForward) insertAll(whole, successors(&block));
    if (isReached && !isForward) insertAll(whole, predecessors(&block));
  };
  for (const BasicBlock& block : kernel) walk(block, false);
  for (size_t done = 0; done != whole.size();) walk(*whole[done++], true);
  return reached;
}

}  // namespace

Sharing::Sharing(Function& kernel, bool hasDistinctBuffers) : writesAnywhere_(!hasDistinctBuffers) {
  for (Instruction& instruction : instructions(kernel))
    for (const Access& access : accessesOf(instruction))
      if (access.writes()) insertAll(written_, objectsOf(access));
  writesAnywhere_ |= !all_of(written_, IsaPred<Argument, AllocaInst, GlobalVariable>);
  const bool hasFence = any_of(instructions(kernel), IsaPred<FenceInst>);
  afterAcquiring_ =
      reachedFrom(kernel, true, [&](const Instruction& at) { return acquires(at, hasFence); });
  beforeReleasing_ = reachedFrom(kernel, false, releases);
}

bool Sharing::mayRace(const Access& access) const {
  return any_of(objectsOf(access), [&](const Value* object) {
    const unsigned space = object->getType()->getPointerAddressSpace();
    if (space == privateSpace || space == constantSpace) return false;
    return space == localSpace || writesAnywhere_ || written_.contains(object) ||
           !isa<Argument, GlobalVariable>(object);
  });
}

}  // namespace weft
