#include "compiler/instrument/accesses.h"

namespace weft {

using namespace llvm;

SmallVector<Access, 2> accessesOf(Instruction& instruction) {
  using enum CheckSite::Action;
  const auto one = [&](CheckSite::Action action, Value* pointer, Type* type, Align alignment) {
    Value* bytes = ConstantInt::get(Type::getInt64Ty(type->getContext()),
                                    instruction.getDataLayout().getTypeStoreSize(type));
    return Access{&instruction, action, pointer, bytes, alignment};
  };
  const CheckSite::Action reading = instruction.isVolatile() ? volatileRead : read;
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return {one(load->isAtomic() ? atomicRead : reading, load->getPointerOperand(), load->getType(),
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

  if (auto* fill = dyn_cast<MemSetInst>(&instruction))
    return {{fill, write, fill->getRawDest(), fill->getLength(), {}, fill->getValue()}};
  auto* copy = dyn_cast<MemTransferInst>(&instruction);
  if (!copy) return {};
  return {{copy, reading, copy->getRawSource(), copy->getLength()},
          {copy, write, copy->getRawDest(), copy->getLength(), {}, nullptr, copy->getRawSource()}};
}

}  // namespace weft
