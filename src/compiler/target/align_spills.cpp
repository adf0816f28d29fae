#include "compiler/target/align_spills.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft {

using namespace llvm;

namespace {

// The stack is always aligned to this.
constexpr unsigned stackAlignment = 16;

// Takes each value to live from its definition to its last use, in one order of the blocks.
bool maySpillVectors(Function& function, CpuLevel level) {
  DenseMap<const Value*, size_t> places;
  std::vector<const Instruction*> order;
  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    for (const Instruction& instruction : *block) {
      places[&instruction] = order.size();
      order.push_back(&instruction);
    }
  std::vector<unsigned> freed(order.size() + 1);
  unsigned live = 0;
  for (auto [place, instruction] : enumerate(order)) {
    live -= freed[place];
    // No vector register outlives a call. Constants take a few more.
    const bool isCall = isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction);
    if (live > (isCall ? 0 : registerCount(level) * 3 / 4)) return true;
    const uint64_t bytes = instruction->getType()->getPrimitiveSizeInBits() / 8;
    if (bytes <= stackAlignment) continue;
    size_t last = place + 1;
    for (const User* user : instruction->users()) last = std::max(last, places.lookup(user));
    live += divideCeil(bytes, registerBytes(level));
    freed[last] += divideCeil(bytes, registerBytes(level));
  }
  return false;
}

}  // namespace

void alignSpills(Module& module, CpuLevel level) {
  if (registerBytes(level) <= stackAlignment) return;
  for (Function& function : module)
    if (!function.isDeclaration() && maySpillVectors(function, level))
      function.addFnAttr("frame-pointer", "all");
}

}  // namespace weft
