#include "compiler/instrument/access_batches.h"

#include "compiler/instrument/marks.h"

namespace weft {

using namespace llvm;

namespace {

// The results of a batch are all in registers at once.
constexpr size_t mostAccesses = 8;

const Value* objectOf(const Instruction& access) {
  return getUnderlyingObject(getLoadStorePointerOperand(&access), 0);
}

bool suitsBatch(const Instruction& access, const Instruction& first) {
  return isa<LoadInst, StoreInst>(access) && !access.isAtomic() && !access.isVolatile() &&
         access.getOpcode() == first.getOpcode() && access.getParent() == first.getParent() &&
         objectOf(access) == objectOf(first);
}

bool mayBePassed(const Instruction& instruction) {
  return markOf(instruction) == faultCall.name ||
         !(instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects());
}

}  // namespace

size_t gatherBatch(ArrayRef<Instruction*> accesses) {
  Instruction& first = *accesses.front();
  if (!suitsBatch(first, first)) return 1;
  SmallPtrSet<const Value*, 16> results = {&first};
  const auto usesResults = [&](const Instruction& instruction) {
    return any_of(instruction.operand_values(), [&](auto* used) { return results.contains(used); });
  };
  SmallVector<Instruction*> users;
  size_t count = 1;
  for (; count < std::min(accesses.size(), mostAccesses); ++count) {
    Instruction& next = *accesses[count];
    if (!suitsBatch(next, first)) break;
    const auto between =
        make_range(std::next(accesses[count - 1]->getIterator()), next.getIterator());
    if (!all_of(between, mayBePassed)) break;
    SmallVector<Instruction*> found;
    for (Instruction& instruction : between)
      if (usesResults(instruction)) results.insert(found.emplace_back(&instruction));
    if (usesResults(next)) break;
    append_range(users, found);
    results.insert(&next);
  }
  Instruction& last = *accesses[count - 1];
  for (Instruction* access : accesses.take_front(count - 1))
    access->moveBefore(*last.getParent(), last.getIterator());
  for (Instruction* user : reverse(users)) user->moveAfter(&last);
  return count;
}

}  // namespace weft
