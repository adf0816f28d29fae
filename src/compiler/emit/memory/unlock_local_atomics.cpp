#include "compiler/emit/memory/unlock_local_atomics.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/address_space.h"

namespace weft {

using namespace llvm;

namespace {

template <class Access>
Access* onLocal(Instruction& instruction) {
  auto* access = dyn_cast<Access>(&instruction);
  return access && access->getPointerAddressSpace() == localSpace ? access : nullptr;
}

}  // namespace

void unlockLocalAtomics(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (auto* update = onLocal<AtomicRMWInst>(instruction)) {
        lowerAtomicRMWInst(update);
      } else if (auto* exchange = onLocal<AtomicCmpXchgInst>(instruction)) {
        lowerAtomicCmpXchgInst(exchange);
      } else if (auto* load = onLocal<LoadInst>(instruction)) {
        load->setAtomic(AtomicOrdering::NotAtomic);
      } else if (auto* store = onLocal<StoreInst>(instruction)) {
        store->setAtomic(AtomicOrdering::NotAtomic);
      }
    }
}

}  // namespace weft
