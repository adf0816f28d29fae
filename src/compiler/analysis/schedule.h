// The order in which a packet visits blocks when its lanes may part ways: partial control-flow
// linearisation, after Moll and Hack (PLDI 2018).
//
// Blocks get a place in one order. At a divergent branch the packet goes to the earlier successor
// and the other one waits; a waiting block is visited before any block that comes after it. Uniform
// branches and loops stay as they are.
// Needs: reducible control flow, simplified loops, only `br` terminators and at most one `ret`.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <set>
#include <vector>

namespace weft {

class Schedule {
 public:
  using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 16>;

  // Starts with every branch uniform.
  explicit Schedule(llvm::Function& function);
  // `divergent` holds the blocks whose branch is not uniform. It may only grow between calls.
  void update(const BlockSet& divergent);

  // Each block follows its predecessors, back edges aside. Loops and dominated blocks are unbroken.
  const std::vector<llvm::BasicBlock*>& order() const { return order_; }
  const llvm::LoopInfo& loops() const { return loops_; }

  bool isDivergent(const llvm::BasicBlock& block) const { return divergent_.contains(&block); }
  // Whether lanes may leave it in different iterations or by different exits.
  bool isDivergent(const llvm::Loop& loop) const { return divergentLoops_.contains(&loop); }
  bool isBackEdge(const llvm::BasicBlock& from, const llvm::BasicBlock& to) const {
    return placeOf(to) <= placeOf(from);
  }
  // Whether lanes may arrive here by different edges, or at different times, to run it together.
  bool isJoin(const llvm::BasicBlock& block) const { return at(block).isJoin; }
  // Whether it runs with every lane that entered the function.
  bool hasAllLanes(const llvm::BasicBlock& block) const { return at(block).waiting.empty(); }
  // The blocks at which the other lanes may be waiting while it runs.
  auto waitingAt(const llvm::BasicBlock& block) const {
    return llvm::map_range(at(block).waiting, [this](unsigned place) { return order_[place]; });
  }
  // Whether the packet may come here although no lane does.
  bool mayBeEmpty(const llvm::BasicBlock& block) const;
  // The nearest dominator that runs once for each visit to `block`, or for each entry to its loop.
  llvm::BasicBlock* anchor(const llvm::BasicBlock& block) const { return at(block).anchor; }
  // Whether it always runs with the same lanes as its anchor.
  bool hasLanesOfAnchor(const llvm::BasicBlock& block) const;

  // Where the packet goes from `block` when its lanes go on to `successors`, which may be none.
  llvm::BasicBlock* next(const llvm::BasicBlock& block,
                         llvm::ArrayRef<llvm::BasicBlock*> successors) const;

 private:
  using Places = std::set<unsigned>;

  struct Visit {
    Places waiting;
    llvm::BasicBlock* anchor = nullptr;
    bool closesAnchor = false;  // Every path from the anchor comes here.
    bool isJoin = false;
    bool isDeferred = false;
  };

  void chooseOrder(llvm::Function& function);
  void findAnchor(unsigned place);
  bool propagate();
  void leave(unsigned place, llvm::ArrayRef<llvm::BasicBlock*> successors);
  bool findDivergentExits(unsigned place);
  unsigned placeOf(const llvm::BasicBlock& block) const { return places_.lookup(&block); }
  const Visit& at(const llvm::BasicBlock& block) const { return visits_[placeOf(block)]; }

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::BasicBlock*> order_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> places_;
  std::vector<Visit> visits_;
  BlockSet divergent_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> divergentLoops_;
};

}  // namespace weft
