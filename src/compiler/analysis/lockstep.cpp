#include "compiler/analysis/lockstep.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/moving_address.h"
#include "compiler/analysis/object_set.h"
#include "compiler/ir/primitives.h"
#include "compiler/optimize/address_space_aliasing.h"

namespace weft {

using namespace llvm;

namespace {

// How an instruction touches local memory. A call has the bits of its callee's instructions.
enum Touch : unsigned { plainTouch = 1, volatileTouch = 2, atomicTouch = 4 };

class Touches {
 public:
  unsigned of(const Instruction& instruction) {
    // A retry loop works as one atomic update.
    if (callsPrimitive(instruction, Primitive::serial))
      return of(*cast<CallInst>(instruction).getCalledFunction()) ? atomicTouch : 0U;
    if (const Function* callee = widenedCallee(instruction)) return of(*callee);
    const Value* pointer = accessedPointer(instruction);
    const auto isLocal = [](const Value* operand) {
      return operand->getType()->isPointerTy() && mayPointToLocal(operand);
    };
    if (pointer ? !isLocal(pointer)
                : !isa<MemIntrinsic>(instruction) || none_of(instruction.operand_values(), isLocal))
      return 0;
    if (instruction.isAtomic()) return atomicTouch;
    return instruction.isVolatile() ? volatileTouch : plainTouch;
  }

  unsigned of(const Function& function) {
    if (const auto known = known_.find(&function); known != known_.end()) return known->second;
    unsigned all = 0;
    for (const Instruction& instruction : instructions(function)) all |= of(instruction);
    return known_[&function] = all;
  }

 private:
  DenseMap<const Function*, unsigned> known_;
};

// Visits what can run after the `starts` and before the next barrier, until `visit` returns true.
bool anyBeforeBarrier(SmallVector<const Instruction*> starts,
                      function_ref<bool(const Instruction&)> visit) {
  SmallPtrSet<const BasicBlock*, 16> entered;
  while (!starts.empty()) {
    for (const Instruction* at = starts.pop_back_val(); at && !isBarrier(*at);
         at = at->getNextNode()) {
      if (visit(*at)) return true;
      if (!at->isTerminator()) continue;
      for (const BasicBlock* next : successors(at))
        if (entered.insert(next).second) starts.push_back(&next->front());
    }
  }
  return false;
}

// Whether it writes a value until it reads that back. Such a loop stands in for an atomic update,
// and is right in any order. Out of step, it serves the work-items in the order of their ids.
bool writesUntilReadBack(const Loop& loop) {
  const ICmpInst* test = loop.getLatchCmpInst();
  if (!test || !test->isEquality() || loop.getNumBlocks() != 1) return false;
  const auto isReadBack = [&](const Instruction& instruction, unsigned side) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    const auto* load = dyn_cast<LoadInst>(test->getOperand(side));
    return store && load && loop.contains(load) && store->comesBefore(load) &&
           store->getPointerOperand() == load->getPointerOperand() &&
           store->getValueOperand() == test->getOperand(1 - side);
  };
  return any_of(*loop.getHeader(), [&](const Instruction& instruction) {
    return isReadBack(instruction, 0) || isReadBack(instruction, 1);
  });
}

class ExchangeFinder {
 public:
  ExchangeFinder(Function& function, Touches& touches, const VariantKey& key)
      : function_(function),
        touches_(touches),
        dominators_(function),
        isLinear_(key.localSize && key.localSize->front() == key.groupCapacity) {}

  // Returns false if one of the function's loops waits for a neighbour.
  bool noteWaits(const Waits& waits) {
    const LoopInfo loops(dominators_);
    SmallVector<const Instruction*> headers;
    for (const auto& [latch, header] : waits.spinLoops) {
      if (header->getParent() != &function_) continue;
      const Loop& loop = *loops.getLoopFor(header);
      if (writesUntilReadBack(loop)) updates_.insert(header);
      if (votes(loop) || searches(loop)) continue;
      for (const BasicBlock* block : loop.blocks())
        for (const Instruction& instruction : *block)
          if (touches_.of(instruction) > plainTouch) return false;
      headers.push_back(&header->front());
    }
    anyBeforeBarrier(headers, [&](const Instruction& instruction) {
      afterWait_.insert(&instruction);
      return false;
    });
    return true;
  }

  bool findsExchange() {
    DenseMap<const Instruction*, Access> accesses;
    for (const Instruction& instruction : instructions(function_))
      if (const unsigned touch = touches_.of(instruction) & ~atomicTouch)
        accesses[&instruction] = {ObjectSet::readBy(instruction), ObjectSet::writtenBy(instruction),
                                  (touch & volatileTouch) != 0, ownerOf(instruction)};
    return any_of(accesses, [&](const auto& first) {
      return anyBeforeBarrier({first.first->getNextNode()}, [&](const Instruction& instruction) {
        const auto second = accesses.find(&instruction);
        const bool areUpdates = updates_.contains(first.first->getParent()) &&
                                updates_.contains(instruction.getParent());
        return second != accesses.end() && !afterWait_.contains(&instruction) && !areUpdates &&
               mayExchange(first.second, second->second);
      });
    });
  }

 private:
  struct Access {
    ObjectSet read;
    ObjectSet written;
    bool isVolatile;
    // Two accesses with the same one meet only within a work-item. See ownerOf.
    const Value* owner;
  };

  static bool mayExchange(const Access& a, const Access& b) {
    return (a.isVolatile || b.isVolatile) && (!a.owner || a.owner != b.owner) &&
           (a.written.mayOverlap(b.read) || a.read.mayOverlap(b.written));
  }

  // Whether the loop itself writes all the volatile local memory that it reads. So does a warp that
  // votes on going round again, or whose first lane fetches work for the rest.
  bool votes(const Loop& loop) {
    ObjectSet written;
    SmallVector<ObjectSet> reads;
    for (const BasicBlock* block : loop.blocks())
      for (const Instruction& instruction : *block) {
        if (!(touches_.of(instruction) & volatileTouch)) continue;
        // A call only might write.
        if (isa<StoreInst>(instruction)) written.add(ObjectSet::writtenBy(instruction));
        if (ObjectSet read = ObjectSet::readBy(instruction); !read.isEmpty()) reads.push_back(read);
      }
    return !reads.empty() &&
           all_of(reads, [&](const ObjectSet& read) { return read.mayOverlap(written); });
  }

  // Whether the loop looks through volatile local memory, and not again and again at one place.
  bool searches(const Loop& loop) {
    bool reads = false;
    for (const BasicBlock* block : loop.blocks())
      for (const Instruction& instruction : *block) {
        if (touches_.of(instruction) <= plainTouch || isa<StoreInst>(instruction)) continue;
        const auto* load = dyn_cast<LoadInst>(&instruction);
        if (!load || load->isAtomic() || !movesOnEveryTrip(*load->getPointerOperand(), loop))
          return false;
        reads = true;
      }
    return reads;
  }

  bool differsInEachWorkItem(const Value* value) const {
    while (isa<ZExtInst, SExtInst>(value)) value = cast<CastInst>(value)->getOperand(0);
    return value == itemParameter(function_, linearIdParameter) ||
           (isLinear_ && value == itemParameter(function_, localIdParameter));
  }

  // The id of the one work-item that runs the access, or else its address if that is `a[id]`.
  const Value* ownerOf(const Instruction& access) const {
    for (const DomTreeNode* node = dominators_[access.getParent()]; node; node = node->getIDom()) {
      const BasicBlock* from = node->getBlock()->getSinglePredecessor();
      const auto* branch = from ? dyn_cast<BranchInst>(from->getTerminator()) : nullptr;
      const auto* test =
          branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
      if (test && test->isEquality() && differsInEachWorkItem(test->getOperand(0)) &&
          isa<ConstantInt>(test->getOperand(1)) &&
          branch->getSuccessor(test->getPredicate() == ICmpInst::ICMP_NE) == node->getBlock())
        return test->getOperand(1);
    }
    const auto* element = dyn_cast_or_null<GetElementPtrInst>(getLoadStorePointerOperand(&access));
    if (!element || !isa<Constant>(element->getPointerOperand()) ||
        !differsInEachWorkItem(*std::prev(element->idx_end())) ||
        !all_of(drop_end(element->indices()), IsaPred<Constant>))
      return nullptr;
    const DataLayout& layout = function_.getDataLayout();
    const bool fits = layout.getTypeStoreSize(access.getAccessType()) <=
                      layout.getTypeAllocSize(element->getResultElementType());
    return fits ? element : nullptr;
  }

  Function& function_;
  Touches& touches_;
  DominatorTree dominators_;
  bool isLinear_;  // The group has one dimension.
  // These may be under a lock, or hold a message whose flag has been seen.
  DenseSet<const Instruction*> afterWait_;
  SmallPtrSet<const BasicBlock*, 4> updates_;  // The loops that write until they read back.
};

}  // namespace

bool mayPointToLocal(const Value* pointer) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  if (space != genericSpace) return space == localSpace;
  SmallVector<const Value*, 2> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return any_of(objects, [](const Value* object) {
    return spaceOf(object) == localSpace || spaceOf(object) == genericSpace;
  });
}

bool countsOnLockstep(Module& module, const Waits& waits, const VariantKey& key) {
  Touches touches;
  const auto has = [&](unsigned touch) {
    return
        [&touches, touch](const Function& function) { return (touches.of(function) & touch) != 0; };
  };
  if (!key.runsByGroup || none_of(module, has(volatileTouch))) return false;
  bool hasExchange = false;
  for (Function& function : make_filter_range(module, has(volatileTouch | atomicTouch))) {
    if (isPrimitive(function, Primitive::serial)) continue;
    ExchangeFinder finder(function, touches, key);
    if (!finder.noteWaits(waits)) return false;
    hasExchange = hasExchange || finder.findsExchange();
  }
  return hasExchange;
}

}  // namespace weft
