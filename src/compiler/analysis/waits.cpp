#include "compiler/analysis/waits.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/object_set.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// How far away the writer may be whose progress an instruction can observe.
enum class Scope { nobody, group, device };

// The address that a plain or an atomic read comes from, or null.
const Value* sourceOf(const Instruction& instruction) {
  if (const auto* copy = dyn_cast<MemTransferInst>(&instruction)) return copy->getRawSource();
  return instruction.use_empty() ? nullptr : accessedPointer(instruction);
}

Scope writersOf(const Value* pointer) {
  switch (pointer->getType()->getPointerAddressSpace()) {
    case privateSpace:
    case constantSpace: return Scope::nobody;
    case localSpace: return Scope::group;
    default: return Scope::device;
  }
}

// A poll is an instruction that may give another result each time, as others make progress.
class Polls {
 public:
  // `fenced` is the widest scope of the fences around it. They make a plain read a fresh one, on
  // which programs for OpenCL 1.x rely.
  Scope scopeOf(const Instruction& instruction, Scope fenced) {
    if (const Value* source = sourceOf(instruction)) {
      const bool isFresh = instruction.isAtomic() || instruction.isVolatile();
      return std::min(writersOf(source), isFresh ? Scope::device : fenced);
    }
    if (callsPrimitive(instruction, Primitive::pipe))
      return instruction.use_empty() ? Scope::nobody : Scope::device;
    const Function* callee = definedCallee(instruction);
    if (!callee) return Scope::nobody;
    // What a retry loop has read can only come out of it through a store.
    if (callsPrimitive(instruction, Primitive::serial) &&
        none_of(instructions(*callee), IsaPred<StoreInst>))
      return Scope::nobody;
    return std::max(factsOf(*callee).polls, fenced);
  }

  Scope fenceOf(const Instruction& instruction) {
    if (isa<FenceInst>(instruction))
      return isDeviceFence(instruction) ? Scope::device : Scope::group;
    const Function* callee = definedCallee(instruction);
    return callee ? factsOf(*callee).fences : Scope::nobody;
  }

  bool mayOccurIn(const Function& function) {
    const Facts facts = factsOf(function);
    return std::max(facts.polls, facts.fences) != Scope::nobody;
  }

 private:
  struct Facts {
    Scope polls = Scope::nobody;
    Scope fences = Scope::nobody;
  };

  static const Function* definedCallee(const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call && !call->getCalledFunction()->isDeclaration() ? call->getCalledFunction()
                                                               : nullptr;
  }

  Facts factsOf(const Function& function) {
    if (const auto known = facts_.find(&function); known != facts_.end()) return known->second;
    Facts facts;
    for (const Instruction& instruction : instructions(function)) {
      facts.polls = std::max(facts.polls, scopeOf(instruction, Scope::nobody));
      facts.fences = std::max(facts.fences, fenceOf(instruction));
    }
    return facts_[&function] = facts;
  }

  DenseMap<const Function*, Facts> facts_;
};

// Follows the results of some polls through one nest of loops: by values, by memory, and by the
// branches that depend on them.
class Influence {
 public:
  Influence(const Loop& nest, const LoopInfo& loops, const PostDominatorTree& postDominators,
            ArrayRef<const Instruction*> polls)
      : nest_(nest), loops_(loops), postDominators_(postDominators) {
    insertAll(reached_, polls);
    for (size_t done = 0; done < reached_.size();) {
      while (done < reached_.size()) follow(*reached_[done++]);
      followMemory();
    }
  }

  bool decidesEndOf(const Loop& loop) const { return decided_.contains(&loop); }

 private:
  void follow(const Instruction& instruction) {
    if (instruction.isTerminator()) followBranch(*instruction.getParent());
    written_.add(ObjectSet::writtenBy(instruction));
    for (const User* user : instruction.users())
      if (const auto* reader = cast<Instruction>(user); nest_.contains(reader))
        reached_.insert(reader);
  }

  void followMemory() {
    for (const BasicBlock* block : nest_.blocks())
      for (const Instruction& instruction : *block)
        if (!reached_.contains(&instruction) && ObjectSet::readBy(instruction).mayOverlap(written_))
          reached_.insert(&instruction);
  }

  // The branch decides whether each block runs, up to the one where its sides meet again.
  void followBranch(const BasicBlock& from) {
    const BasicBlock* join = postDominators_.getNode(&from)->getIDom()->getBlock();
    SetVector<const BasicBlock*> sides(succ_begin(&from), succ_end(&from));
    for (size_t done = 0; done < sides.size(); ++done) {
      const BasicBlock* block = sides[done];
      for (const Loop* loop = loops_.getLoopFor(&from); loop && !loop->contains(block);
           loop = loop->getParentLoop())
        decided_.insert(loop);
      if (!nest_.contains(block)) continue;
      insertAll(reached_, make_pointer_range(block->phis()));
      if (block == join) continue;
      for (const Instruction& instruction : *block) written_.add(ObjectSet::writtenBy(instruction));
      insertAll(sides, successors(block));
    }
  }

  const Loop& nest_;
  const LoopInfo& loops_;
  const PostDominatorTree& postDominators_;
  SetVector<const Instruction*> reached_;
  ObjectSet written_;
  SmallPtrSet<const Loop*, 4> decided_;
};

class WaitFinder {
 public:
  WaitFinder(Function& function, Polls& polls)
      : dominators_(function), loops_(dominators_), postDominators_(function), polls_(polls) {}

  void addTo(Waits& waits) {
    for (const Loop* nest : loops_) {
      for (const Loop* loop : waitingLoops(*nest, Scope::group))
        if (!passesBarrierOnEveryTrip(*loop))
          waits.spinLoops.push_back({loop->getLoopLatch(), loop->getHeader()});
      waits.isOnGlobalMemory |= !waitingLoops(*nest, Scope::device).empty();
    }
  }

 private:
  // Those that may be waiting for a writer who is at least so far away.
  SmallVector<const Loop*> waitingLoops(const Loop& nest, Scope scope) {
    SmallVector<const Loop*> polling;
    SmallVector<const Instruction*> polls;
    for (const Loop* loop : nest.getLoopsInPreorder()) {
      const size_t before = polls.size();
      addPolls(*loop, scope, polls);
      if (polls.size() > before) polling.push_back(loop);
    }
    const Influence influence(nest, loops_, postDominators_, polls);
    erase_if(polling, [&](const Loop* loop) { return !influence.decidesEndOf(*loop); });
    return polling;
  }

  void addPolls(const Loop& loop, Scope scope, SmallVector<const Instruction*>& polls) {
    Scope fenced = Scope::nobody;
    for (const BasicBlock* block : loop.blocks())
      for (const Instruction& instruction : *block)
        fenced = std::max(fenced, polls_.fenceOf(instruction));
    for (const BasicBlock* block : loop.blocks())
      for (const Instruction& instruction : *block)
        if (polls_.scopeOf(instruction, fenced) >= scope) polls.push_back(&instruction);
  }

  static bool passesBarrierOnEveryTrip(const Loop& loop) {
    SetVector<const BasicBlock*> reached;
    reached.insert(loop.getHeader());
    for (size_t done = 0; done < reached.size(); ++done) {
      const BasicBlock* block = reached[done];
      if (!loop.contains(block) || any_of(*block, isBarrier)) continue;
      if (loop.isLoopLatch(block)) return false;
      insertAll(reached, successors(block));
    }
    return true;
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  PostDominatorTree postDominators_;
  Polls& polls_;
};

}  // namespace

Waits findWaits(Module& module) {
  Waits waits;
  Polls polls;
  for (Function& function : module)
    if (!isPrimitive(function, Primitive::serial) && polls.mayOccurIn(function))
      WaitFinder(function, polls).addTo(waits);
  return waits;
}

}  // namespace weft
