#include "compiler/vectorize/lockstep.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/address_space.h"
#include "compiler/primitives.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// Follows what an access has read through one nest of loops: by values, by memory, and by the
// branches that depend on it.
class Influence {
 public:
  Influence(const Loop& nest, const LoopInfo& loops, const PostDominatorTree& postDominators)
      : nest_(nest), loops_(loops), postDominators_(postDominators) {}

  bool reachesAnExit(const Instruction& source) {
    reached_.insert(&source);
    for (size_t done = 0; done < reached_.size(); ++done)
      for (const User* user : reached_[done]->users()) {
        const auto* reader = cast<Instruction>(user);
        if (!nest_.contains(reader)) continue;
        if (reader->isTerminator() && !followBranch(*reader->getParent())) return true;
        if (const auto* store = dyn_cast<StoreInst>(reader)) addReloads(*store);
        reached_.insert(reader);
      }
    return false;
  }

 private:
  void addReloads(const StoreInst& store) {
    const Value* object = getUnderlyingObject(store.getPointerOperand());
    for (const BasicBlock* block : nest_.blocks())
      for (const Instruction& instruction : *block)
        if (const auto* load = dyn_cast<LoadInst>(&instruction);
            load && getUnderlyingObject(load->getPointerOperand()) == object)
          reached_.insert(load);
  }

  // False if its sides do not meet again within the trip, or do what cannot be followed.
  bool followBranch(const BasicBlock& from) {
    const Loop& loop = *loops_.getLoopFor(&from);
    const BasicBlock* join = postDominators_.getNode(&from)->getIDom()->getBlock();
    SetVector<const BasicBlock*> sides(succ_begin(&from), succ_end(&from));
    for (size_t done = 0; done < sides.size(); ++done) {
      const BasicBlock* block = sides[done];
      if (block == loop.getHeader() || !loop.contains(block)) return false;
      insertAll(reached_, make_pointer_range(block->phis()));
      if (block == join) continue;
      for (const Instruction& instruction : *block) {
        if (isa<CallInst>(instruction) && instruction.mayWriteToMemory() &&
            !instruction.isLifetimeStartOrEnd())
          return false;
        if (const auto* store = dyn_cast<StoreInst>(&instruction)) addReloads(*store);
      }
      insertAll(sides, successors(block));
    }
    return true;
  }

  const Loop& nest_;
  const LoopInfo& loops_;
  const PostDominatorTree& postDominators_;
  SetVector<const Instruction*> reached_;
};

}  // namespace

bool watchesOthers(const Instruction& instruction) {
  // What a retry loop has read comes back through a variable.
  if (callsPrimitive(instruction, serialPrefix))
    return any_of(instruction.operands(), [](const Use& use) { return isa<AllocaInst>(use); });
  if (instruction.use_empty()) return false;
  if (callsPrimitive(instruction, pipePrefix)) return true;
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return instruction.isAtomic() ||
         (load && load->isVolatile() && load->getPointerAddressSpace() != privateSpace);
}

SetVector<BasicBlock*> waitingLoops(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  const PostDominatorTree postDominators(function);
  SetVector<BasicBlock*> headers;
  for (const Instruction& instruction : instructions(function)) {
    const Loop* loop = loops.getLoopFor(instruction.getParent());
    if (!loop || headers.contains(loop->getHeader()) || !watchesOthers(instruction)) continue;
    if (callsPrimitive(instruction, serialPrefix) ||
        Influence(*loop->getOutermostLoop(), loops, postDominators).reachesAnExit(instruction))
      for (; loop; loop = loop->getParentLoop()) headers.insert(loop->getHeader());
  }
  return headers;
}

bool mayDeadlockInLockstep(Module& module) {
  return any_of(module, [](Function& function) {
    if (function.getName().starts_with(serialPrefix) ||
        none_of(instructions(function), watchesOthers))
      return false;
    // What a callee reads may steer a loop of its caller.
    return !function.use_empty() || !waitingLoops(function).empty();
  });
}

}  // namespace weft
