#include "compiler/checks/accesses.h"

#include "compiler/address_space.h"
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
  if (!instruction.isAtomic() || instruction.use_empty()) return false;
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

SmallVector<Access, 2> accessesOf(Instruction& instruction) {
  using enum CheckSite::Action;
  const auto one = [&](CheckSite::Action action, Value* pointer, Type* type, Align alignment) {
    Value* bytes = ConstantInt::get(Type::getInt64Ty(type->getContext()),
                                    instruction.getDataLayout().getTypeStoreSize(type));
    return Access{&instruction, action, pointer, bytes, alignment};
  };
  // OpenCL C 1.2 has no atomic load, so programs use a volatile one.
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return {one(load->isAtomic() || load->isVolatile() ? atomicRead : read,
                load->getPointerOperand(), load->getType(), load->getAlign())};
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    Access access = one(store->isAtomic() ? atomicWrite : write, store->getPointerOperand(),
                        store->getValueOperand()->getType(), store->getAlign());
    access.written = store->getValueOperand();
    return {access};
  }
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return {one(atomicUpdate, update->getPointerOperand(), update->getType(), update->getAlign())};
  if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return {one(atomicUpdate, exchange->getPointerOperand(),
                exchange->getCompareOperand()->getType(), exchange->getAlign())};

  if (auto* fill = dyn_cast<MemSetInst>(&instruction))
    return {{fill, write, fill->getRawDest(), fill->getLength(), {}, fill->getValue()}};
  auto* copy = dyn_cast<MemTransferInst>(&instruction);
  if (!copy) return {};
  return {{copy, read, copy->getRawSource(), copy->getLength()},
          {copy, write, copy->getRawDest(), copy->getLength(), {}, nullptr, copy->getRawSource()}};
}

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
