#include "compiler/analysis/schedule.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include <algorithm>

namespace weft {

using namespace llvm;

namespace {

// The outermost loop around `inside` that does not hold `outside`.
Loop* loopLeft(const LoopInfo& loops, const BasicBlock* inside, const BasicBlock* outside) {
  Loop* left = nullptr;
  for (Loop* loop = loops.getLoopFor(inside); loop && !loop->contains(outside);
       loop = loop->getParentLoop())
    left = loop;
  return left;
}

}  // namespace

Schedule::Schedule(Function& function) : dominators_(function), loops_(dominators_) {
  chooseOrder(function);
  visits_.resize(order_.size());
  for (unsigned place = 1; place < order_.size(); ++place) findAnchor(place);
}

// A walk of the dominator tree, in which what follows a loop hangs from the loop as a whole.
void Schedule::chooseOrder(Function& function) {
  DenseMap<const BasicBlock*, SmallVector<BasicBlock*>> within;
  DenseMap<const BasicBlock*, SmallVector<BasicBlock*>> afterLoop;
  for (BasicBlock* block : post_order(&function)) {
    if (block->isEntryBlock()) continue;
    BasicBlock* dominator = dominators_[block]->getIDom()->getBlock();
    const Loop* left = loopLeft(loops_, dominator, block);
    (left ? afterLoop[left->getHeader()] : within[dominator]).push_back(block);
  }
  for (SmallVector<BasicBlock*> stack = {&function.getEntryBlock()}; !stack.empty();) {
    BasicBlock* block = stack.pop_back_val();
    places_[block] = order_.size();
    order_.push_back(block);
    stack.append(afterLoop.lookup(block));
    stack.append(within.lookup(block));
  }
}

void Schedule::findAnchor(unsigned place) {
  Visit& visit = visits_[place];
  visit.anchor = dominators_[order_[place]]->getIDom()->getBlock();
  if (const Loop* left = loopLeft(loops_, visit.anchor, order_[place]))
    visit.anchor = dominators_[left->getHeader()]->getIDom()->getBlock();
  const auto staysBefore = [&](const BasicBlock* block) {
    return all_of(successors(block), [&](const BasicBlock* to) { return placeOf(*to) <= place; });
  };
  visit.closesAnchor =
      std::all_of(order_.begin() + placeOf(*visit.anchor), order_.begin() + place, staysBefore);
}

void Schedule::update(const BlockSet& divergent) {
  divergent_ = divergent;
  while (propagate()) {
  }
}

// Returns whether it found another divergent loop, whose exits then have to wait from its start.
bool Schedule::propagate() {
  bool foundLoop = false;
  for (Visit& visit : visits_) visit.waiting.clear();
  for (unsigned place = 0; place < order_.size(); ++place) {
    BasicBlock* block = order_[place];
    if (const Loop* loop = loops_.getLoopFor(block);
        loop && loop->getHeader() == block && isDivergent(*loop)) {
      SmallVector<BasicBlock*> exits;
      loop->getExitBlocks(exits);
      for (const BasicBlock* exit : exits) visits_[place].waiting.insert(placeOf(*exit));
    }
    foundLoop |= findDivergentExits(place);

    SmallVector<BasicBlock*, 2> forward;
    for (BasicBlock* to : successors(block)) {
      if (isBackEdge(*block, *to)) continue;
      forward.push_back(to);
      visits_[placeOf(*to)].isJoin |= visits_[place].waiting.contains(placeOf(*to));
      visits_[placeOf(*to)].isDeferred |= isDivergent(*block);
    }
    if (isDivergent(*block)) {
      leave(place, forward);
    } else {
      for (BasicBlock* to : forward) leave(place, to);
    }
    if (mayBeEmpty(*block)) leave(place, {});
  }
  return foundLoop;
}

void Schedule::leave(unsigned place, ArrayRef<BasicBlock*> successors) {
  Places targets = visits_[place].waiting;
  for (const BasicBlock* to : successors) targets.insert(placeOf(*to));
  if (targets.empty()) return;
  for (const unsigned later : drop_begin(targets)) visits_[later].isDeferred = true;
  for (const unsigned waiting : visits_[place].waiting) visits_[waiting].isDeferred = true;
  visits_[*targets.begin()].waiting.insert(std::next(targets.begin()), targets.end());
}

bool Schedule::findDivergentExits(unsigned place) {
  const BasicBlock* block = order_[place];
  const Places& waiting = visits_[place].waiting;
  bool found = false;
  for (const BasicBlock* to : successors(block))
    for (const Loop* loop = loops_.getLoopFor(block); loop && !loop->contains(to);
         loop = loop->getParentLoop()) {
      const bool leavesOthersBehind = !waiting.empty() && loop->contains(order_[*waiting.begin()]);
      if (isDivergent(*block) || leavesOthersBehind) found |= divergentLoops_.insert(loop).second;
    }
  return found;
}

bool Schedule::mayBeEmpty(const BasicBlock& block) const {
  return at(block).isDeferred && !hasAllLanes(block) && !at(block).closesAnchor;
}

bool Schedule::hasLanesOfAnchor(const BasicBlock& block) const {
  if (loops_.isLoopHeader(&block)) return !isDivergent(*loops_.getLoopFor(&block));
  return at(block).closesAnchor;
}

BasicBlock* Schedule::next(const BasicBlock& block, ArrayRef<BasicBlock*> successors) const {
  const Places& waiting = at(block).waiting;
  unsigned first = waiting.empty() ? order_.size() : *waiting.begin();
  for (const BasicBlock* to : successors) first = std::min(first, placeOf(*to));
  return order_[first];
}

}  // namespace weft
