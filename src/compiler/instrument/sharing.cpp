#include "compiler/instrument/sharing.h"

#include "compiler/instrument/marks.h"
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
  if (all_of(instruction.users(),
             [](const User* user) { return isa<ExtractValueInst>(user) && user->use_empty(); }))
    return false;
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

bool fencesLocalMemory(const Instruction& instruction) {
  if (markOf(instruction) != barrierCall.name) return false;
  const auto* flags = dyn_cast<ConstantInt>(instruction.getOperand(1));
  return flags && (flags->getZExtValue() & localFenceFlag);
}

// The accesses that a work-item can come to from `start`, before local memory is next fenced.
SmallVector<Access> accessesUpToBarriers(Instruction& start) {
  SmallVector<Access> accesses;
  SetVector<Instruction*> starts;
  starts.insert(&start);
  for (size_t done = 0; done != starts.size();)
    for (Instruction* at = starts[done++]; at && !fencesLocalMemory(*at); at = at->getNextNode()) {
      append_range(accesses, accessesOf(*at));
      if (at->isTerminator())
        for (BasicBlock* next : successors(at)) starts.insert(&next->front());
    }
  return accesses;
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
  findContestedReads(kernel);
  for (Instruction& instruction : instructions(kernel))
    for (const Access& access : accessesOf(instruction)) {
      if (!mayRace(access)) continue;
      const auto* bytes = dyn_cast<ConstantInt>(access.bytes);
      const bool hasWordSize = bytes && bytes->getZExtValue() % 4 == 0;
      if (!bytes || hasWordSize) insertAll(inWords_, objectsOf(access));
      if (!hasWordSize || access.alignment < 4) insertAll(inBytes_, objectsOf(access));
    }
}

bool Sharing::mayMixSizes(const Access& access) const {
  return any_of(objectsOf(access), [&](const Value* object) {
    return inWords_.contains(object) && inBytes_.contains(object);
  });
}

void Sharing::findContestedReads(Function& kernel) {
  // An async copy may still be writing after a barrier.
  const bool hasCopies = any_of(instructions(kernel), [](const Instruction& instruction) {
    return markOf(instruction) == copyCall.name;
  });
  for (Instruction& instruction : instructions(kernel)) {
    if (hasCopies) contestedReads_.insert(&instruction);
    const bool isBarrier = fencesLocalMemory(instruction);
    if (!isBarrier && &instruction != &kernel.getEntryBlock().front()) continue;
    const SmallVector<Access> accesses =
        accessesUpToBarriers(isBarrier ? *instruction.getNextNode() : instruction);
    SmallPtrSet<const Value*, 8> written;
    for (const Access& access : accesses)
      if (access.writes()) insertAll(written, objectsOf(access));
    const bool isUnknown = !all_of(written, IsaPred<Argument, AllocaInst, GlobalVariable>);
    for (const Access& access : accesses)
      if (isUnknown || any_of(objectsOf(access), [&](auto* own) { return written.contains(own); }))
        contestedReads_.insert(access.instruction);
  }
}

bool Sharing::mayRace(const Access& access) const {
  return any_of(objectsOf(access), [&](const Value* object) {
    const unsigned space = object->getType()->getPointerAddressSpace();
    if (space == privateSpace || space == constantSpace) return false;
    if (!isa<Argument, GlobalVariable>(object)) return true;
    if (space == localSpace) return access.writes() || contestedReads_.contains(access.instruction);
    return writesAnywhere_ || written_.contains(object);
  });
}

}  // namespace weft
