#include "compiler/checks/accesses.h"

#include "compiler/address_space.h"

namespace weft {

using namespace llvm;

namespace {

SmallVector<const Value*> objectsOf(const Access& access) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(access.pointer, objects, nullptr, 0);
  return objects;
}

bool synchronizes(const Instruction& instruction, bool hasFence) {
  if (!instruction.isAtomic() || instruction.use_empty()) return false;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return hasFence || isAcquireOrStronger(load->getOrdering());
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return hasFence || !update || isAcquireOrStronger(update->getOrdering());
}

}  // namespace

SmallVector<Access, 2> accessesOf(Instruction& instruction) {
  using enum CheckSite::Action;
  const auto one = [&](CheckSite::Action action, Value* pointer, Type* type, Align alignment) {
    Value* bytes = ConstantInt::get(Type::getInt64Ty(type->getContext()),
                                    instruction.getDataLayout().getTypeStoreSize(type));
    return Access{&instruction, action, pointer, bytes, alignment};
  };
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return {one(load->isAtomic() ? atomicRead : read, load->getPointerOperand(), load->getType(),
                load->getAlign())};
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

  SmallVector<Access, 2> accesses;
  if (auto* copy = dyn_cast<MemTransferInst>(&instruction))
    accesses.push_back({copy, read, copy->getRawSource(), copy->getLength()});
  if (auto* fill = dyn_cast<MemIntrinsic>(&instruction))
    accesses.push_back({fill, write, fill->getRawDest(), fill->getLength()});
  return accesses;
}

Sharing::Sharing(Function& kernel, bool hasDistinctBuffers) : writesAnywhere_(!hasDistinctBuffers) {
  for (Instruction& instruction : instructions(kernel))
    for (const Access& access : accessesOf(instruction))
      if (access.writes()) written_.insert_range(objectsOf(access));
  writesAnywhere_ |= !all_of(written_, IsaPred<Argument, AllocaInst, GlobalVariable>);
  findSynchronizing(kernel);
}

bool Sharing::mayRace(const Access& access) const {
  return any_of(objectsOf(access), [&](const Value* object) {
    const unsigned space = object->getType()->getPointerAddressSpace();
    if (space == privateSpace || space == constantSpace) return false;
    return space == localSpace || writesAnywhere_ || written_.contains(object) ||
           !isa<Argument, GlobalVariable>(object);
  });
}

void Sharing::findSynchronizing(Function& kernel) {
  const bool hasFence = any_of(instructions(kernel), IsaPred<FenceInst>);
  SetVector<const BasicBlock*> later;
  for (const BasicBlock& block : kernel) {
    const auto first =
        find_if(block, [&](const Instruction& at) { return synchronizes(at, hasFence); });
    afterSynchronizing_.insert_range(make_pointer_range(make_range(first, block.end())));
    if (first != block.end()) later.insert_range(successors(&block));
  }
  for (size_t done = 0; done < later.size(); ++done) {
    afterSynchronizing_.insert_range(make_pointer_range(*later[done]));
    later.insert_range(successors(later[done]));
  }
}

}  // namespace weft
