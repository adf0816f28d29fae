// The outer loop keeps its trips. On the way into a long row, it looks ahead: it runs the opening
// of the next trip, and then both rows for as long as both go on. It finishes its own row as
// before, and the next trip resumes the other where that was left. The opening and the rows only
// read, so running them early is safe if no store of the outer loop changes what they read.
#include "compiler/optimize/pair_rows.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/prefetch.h"
#include "compiler/ir/rewriting.h"
#include "compiler/optimize/hot_loops.h"
#include "compiler/versions/llvm.h"
#include "compiler/versions/scev_expander.h"

namespace weft {

using namespace llvm;

namespace {

// In instructions. A longer body has other work to do while it waits.
constexpr size_t longestBody = 32;
constexpr size_t longestOuterLoop = 200;
// In trips. The processor overlaps shorter rows by itself.
constexpr uint64_t shortestRow = 24;
// So many trips of both rows share one round of counting and prefetching.
constexpr int64_t tripsAtOnce = 4;
static_assert(tripsAtOnce <= shortestRow);
// Two rows that take turns throw off the processor's prefetcher. This one is so many trips ahead.
constexpr int64_t prefetchTrips = 512;
constexpr int64_t widestPrefetchedStep = 16;

// A load that goes along its row, by so many bytes in each trip.
struct Stream {
  LoadInst* load;
  int64_t step;
};

// A loop whose only inner loop is a single block: the row.
struct Nest {
  Loop* outer;
  BasicBlock* row;
  BasicBlock* entry;                       // The row's preheader.
  SmallSetVector<BasicBlock*, 8> opening;  // From the outer header to `entry`.
  SmallVector<Instruction*> ahead;  // What the next trip's start needs from after the opening.
  SmallVector<Stream> streams;
  Value* lastTrip = nullptr;  // Of the row, counted from zero.

  bool isReadEarly(const BasicBlock* block) const {
    return block == row || opening.contains(const_cast<BasicBlock*>(block));
  }
  bool isNeededEarly(const PHINode& phi) const {
    return &phi == lastTrip || any_of(phi.users(), [&](const User* user) {
      return isReadEarly(cast<Instruction>(user)->getParent());
    });
  }
  BranchInst& latch() const { return *cast<BranchInst>(outer->getLoopLatch()->getTerminator()); }
};

class NestFinder {
 public:
  NestFinder(Function& function, FunctionAnalysisManager& analyses, bool areTripsItems)
      : areTripsItems_(areTripsItems),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(function)),
        evolution_(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        aliases_(analyses.getResult<AAManager>(function)) {}

  // It adds the code that counts the row's trips.
  std::optional<Nest> find(Loop& outer) {
    if (!hasShape(outer)) return std::nullopt;
    const Loop& inner = *outer.getSubLoops().front();
    Nest nest = {&outer, inner.getHeader(), inner.getLoopPreheader()};
    nest.opening.insert(nest.entry);
    for (size_t done = 0; done != nest.opening.size(); ++done)
      if (nest.opening[done] != outer.getHeader())
        insertAll(nest.opening, predecessors(nest.opening[done]));
    const SCEV* lastTrip = evolution_.getBackedgeTakenCount(&inner);
    SCEVExpander expander = expanderFor(evolution_);
    const unsigned mostTrips = evolution_.getSmallConstantMaxTripCount(&inner);
    if (isa<SCEVCouldNotCompute>(lastTrip) || (mostTrips != 0 && mostTrips <= shortestRow) ||
        !expander.isSafeToExpandAt(lastTrip, nest.entry->getTerminator()) || !canReadEarly(nest) ||
        !canLookAhead(nest))
      return std::nullopt;
    nest.lastTrip =
        expander.expandCodeFor(lastTrip, lastTrip->getType(), nest.entry->getTerminator());
    // That may have added a counter to the outer loop.
    if (!canLookAhead(nest)) return std::nullopt;
    findStreams(nest);
    return nest;
  }

 private:
  static bool hasShape(const Loop& outer) {
    if (outer.getSubLoops().size() != 1 || !outer.isLoopSimplifyForm() ||
        outer.getExitingBlock() != outer.getLoopLatch() ||
        !isa<BranchInst>(outer.getLoopLatch()->getTerminator()))
      return false;
    const Loop& inner = *outer.getSubLoops().front();
    return sumsRow(inner) && inner.getLoopPreheader() && instructionsIn(outer) <= longestOuterLoop;
  }

  const SCEVConstant* stepOf(Value* pointer, const BasicBlock* header) const {
    const auto* walk = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(pointer));
    return walk && walk->getLoop()->getHeader() == header
               ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution_))
               : nullptr;
  }

  bool missesNextTrip(StoreInst& store, LoadInst& load, const Loop& outer) const {
    // Each trip may update an element of its own.
    if (store.getPointerOperand() == load.getPointerOperand() &&
        accessedType(store) == load.getType())
      if (const SCEVConstant* step = stepOf(load.getPointerOperand(), outer.getHeader()))
        return step->getAPInt().abs().uge(load.getDataLayout().getTypeStoreSize(load.getType()));
    // Alias analysis speaks of one trip, so it is asked only about what is the same in all.
    const Value* written = getUnderlyingObject(store.getPointerOperand());
    const Value* read = getUnderlyingObject(load.getPointerOperand());
    return outer.isLoopInvariant(written) && outer.isLoopInvariant(read) &&
           aliases_.isNoAlias(written, read);
  }

  bool canReadEarly(const Nest& nest) const {
    SmallVector<LoadInst*> loads;
    SmallVector<StoreInst*> stores;
    for (BasicBlock* block : nest.outer->blocks())
      for (Instruction& instruction : *block) {
        auto* load = dyn_cast<LoadInst>(&instruction);
        auto* store = dyn_cast<StoreInst>(&instruction);
        if (load && load->isSimple()) {
          if (nest.isReadEarly(block)) loads.push_back(load);
        } else if (store && store->isSimple() && !nest.isReadEarly(block)) {
          stores.push_back(store);
        } else if (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects()) {
          return false;
        }
      }
    return areTripsItems_ || all_of(stores, [&](StoreInst* store) {
             return all_of(
                 loads, [&](LoadInst* load) { return missesNextTrip(*store, *load, *nest.outer); });
           });
  }

  // Whether the row's entry has `value`, or can compute it. Operands come first in `nest.ahead`.
  bool isKnownAtEntry(Value* value, Nest& nest) const {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || dominators_.dominates(instruction->getParent(), nest.entry) ||
        is_contained(nest.ahead, instruction))
      return true;
    if (isa<PHINode>(instruction) || instruction->mayReadFromMemory() ||
        !isSafeToSpeculativelyExecute(instruction) ||
        !all_of(instruction->operands(),
                [&](Value* operand) { return isKnownAtEntry(operand, nest); }))
      return false;
    nest.ahead.push_back(instruction);
    return true;
  }

  bool canLookAhead(Nest& nest) const {
    return isKnownAtEntry(nest.latch().getCondition(), nest) &&
           all_of(nest.outer->getHeader()->phis(), [&](const PHINode& phi) {
             return !nest.isNeededEarly(phi) ||
                    isKnownAtEntry(phi.getIncomingValueForBlock(nest.latch().getParent()), nest);
           });
  }

  // A row that all trips share stays in the cache.
  void findStreams(Nest& nest) const {
    for (Instruction& instruction : *nest.row) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (!load || load->getPointerAddressSpace() != globalSpace) continue;
      const SCEVConstant* step = stepOf(load->getPointerOperand(), nest.row);
      if (!step || step->getAPInt().ugt(widestPrefetchedStep)) continue;
      const auto* walk = cast<SCEVAddRecExpr>(evolution_.getSCEV(load->getPointerOperand()));
      if (!evolution_.isLoopInvariant(walk->getStart(), nest.outer))
        nest.streams.push_back({load, step->getAPInt().getSExtValue()});
    }
  }

  bool areTripsItems_;
  const DominatorTree& dominators_;
  ScalarEvolution& evolution_;
  AAResults& aliases_;
};

// The values that go round are kept in variables, which `variables` collects for promotion.
class Pairer {
 public:
  Pairer(const Nest& nest, SmallVectorImpl<AllocaInst*>& variables)
      : nest_(nest),
        variables_(variables),
        builder_(nest.outer->getLoopPreheader()->getTerminator()) {}

  void run() {
    hasStarted_ = newVariable(builder_.getInt1Ty());
    builder_.CreateStore(builder_.getFalse(), hasStarted_);
    BasicBlock* branching = SplitBlock(nest_.entry, nest_.entry->getTerminator());
    finish_ = SplitBlock(branching, branching->getTerminator());
    branching->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(branching);
    for (PHINode& phi : nest_.row->phis()) {
      Use& start = phi.getOperandUse(phi.getBasicBlockIndex(finish_));
      carried_.push_back({&phi, start, newVariable(phi.getType()), newVariable(phi.getType())});
      builder_.CreateStore(start, carried_.back().own);
      start = IRBuilder<>(finish_->getTerminator()).CreateLoad(phi.getType(), carried_.back().own);
    }
    resumeIfStarted();
    openNextTrip();
    runBothRows();
  }

 private:
  struct Carried {
    PHINode* phi;
    Value* start;
    AllocaInst* own;  // Where this trip's row has got to, and the next one's.
    AllocaInst* next;
  };

  static Value* mapped(Value* value, ValueToValueMapTy& copies) {
    Value* copy = copies.lookup(value);
    return copy ? copy : value;
  }
  static void remap(Instruction& instruction, ValueToValueMapTy& copies) {
    RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  }

  AllocaInst* newVariable(Type* type) {
    return variables_.emplace_back(addVariable(builder_, type, "row"));
  }
  BasicBlock* newBlock(StringRef name) {
    return BasicBlock::Create(builder_.getContext(), name, nest_.row->getParent(), nest_.row);
  }
  void copy(Instruction& instruction, ValueToValueMapTy& copies) {
    Instruction* clone = builder_.Insert(instruction.clone());
    remap(*clone, copies);
    copies[&instruction] = clone;
  }
  // Otherwise the row runs alone.
  void goOnIf(Value* condition) {
    BasicBlock* next = newBlock("row.pair");
    builder_.CreateCondBr(condition, next, finish_);
    builder_.SetInsertPoint(next);
  }
  Value* ifLong(Value* lastTrip) {
    Value* wide = builder_.CreateZExtOrTrunc(lastTrip, builder_.getInt64Ty());
    goOnIf(builder_.CreateICmpUGE(wide, builder_.getInt64(shortestRow)));
    return wide;
  }

  void resumeIfStarted() {
    BasicBlock* resume = newBlock("row.resume");
    BasicBlock* fresh = newBlock("row.fresh");
    builder_.CreateCondBr(builder_.CreateLoad(builder_.getInt1Ty(), hasStarted_), resume, fresh);
    builder_.SetInsertPoint(resume);
    builder_.CreateStore(builder_.getFalse(), hasStarted_);
    for (const Carried& value : carried_)
      builder_.CreateStore(builder_.CreateLoad(value.phi->getType(), value.next), value.own);
    builder_.CreateBr(finish_);
    builder_.SetInsertPoint(fresh);
  }

  // It ends in the copy of the row's entry.
  void openNextTrip() {
    ownTrips_ = ifLong(nest_.lastTrip);
    ValueToValueMapTy early;
    for (Instruction* instruction : nest_.ahead) copy(*instruction, early);
    BasicBlock* header = nest_.outer->getHeader();
    Value* condition = mapped(nest_.latch().getCondition(), early);
    goOnIf(nest_.latch().getSuccessor(0) == header ? condition : builder_.CreateNot(condition));

    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : nest_.opening) {
      blocks.push_back(CloneBasicBlock(block, next_, ".next", header->getParent()));
      next_[block] = blocks.back();
    }
    for (PHINode& phi : header->phis()) {
      cast<PHINode>(next_[&phi])->eraseFromParent();
      next_[&phi] = mapped(phi.getIncomingValueForBlock(nest_.latch().getParent()), early);
    }
    for (BasicBlock* block : blocks) {
      for (Instruction& instruction : *block) remap(instruction, next_);
      for (Use& target : block->getTerminator()->operands())
        if (isa<BasicBlock>(target) && !is_contained(blocks, target)) target = finish_;
    }
    builder_.CreateBr(cast<BasicBlock>(next_[header]));
    blocks.front()->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(blocks.front());
  }

  // Each row keeps its last trip, since the loop that finishes it makes at least one.
  void runBothRows() {
    Value* trips = builder_.CreateBinaryIntrinsic(Intrinsic::umin, ownTrips_,
                                                  ifLong(mapped(nest_.lastTrip, next_)));
    trips = builder_.CreateAnd(trips, -tripsAtOnce);
    for (const Carried& value : carried_)
      builder_.CreateStore(mapped(value.start, next_), value.next);
    builder_.CreateStore(builder_.getTrue(), hasStarted_);
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* both = newBlock("row.both");
    builder_.CreateBr(both);
    builder_.SetInsertPoint(both);
    PHINode* trip = builder_.CreatePHI(trips->getType(), 2);
    ValueToValueMapTy own;
    for (int64_t i = 0; i < tripsAtOnce; ++i) {
      addTrip(&Carried::own, own);
      addTrip(&Carried::next, next_);
    }
    // The next row mostly follows this one in memory, so the pair moves on at twice the pace.
    for (const auto& [load, step] : nest_.streams) {
      Value* ahead = builder_.CreateMul(builder_.CreateAdd(trip, builder_.getInt64(prefetchTrips)),
                                        builder_.getInt64(step));
      prefetch(builder_, builder_.CreatePtrAdd(mapped(load->getPointerOperand(), own), ahead));
    }
    Value* following = builder_.CreateAdd(trip, builder_.getInt64(tripsAtOnce));
    trip->addIncoming(builder_.getInt64(0), before);
    trip->addIncoming(following, both);
    builder_.CreateCondBr(builder_.CreateICmpEQ(following, trips), finish_, both);
  }

  void addTrip(AllocaInst* Carried::* variable, ValueToValueMapTy& copies) {
    for (const Carried& value : carried_)
      copies[value.phi] = builder_.CreateLoad(value.phi->getType(), value.*variable);
    for (Instruction& instruction : *nest_.row)
      if (!isa<PHINode>(instruction) && !instruction.isTerminator()) copy(instruction, copies);
    for (const Carried& value : carried_)
      builder_.CreateStore(mapped(value.phi->getIncomingValueForBlock(nest_.row), copies),
                           value.*variable);
  }

  const Nest& nest_;
  SmallVectorImpl<AllocaInst*>& variables_;
  IRBuilder<> builder_;
  SmallVector<Carried> carried_;
  AllocaInst* hasStarted_ = nullptr;  // Whether the last trip has started on this one's row.
  BasicBlock* finish_ = nullptr;      // It leads into the row's own loop.
  Value* ownTrips_ = nullptr;
  ValueToValueMapTy next_;  // What the next trip has in place of each value.
};

}  // namespace

bool sumsRow(const Loop& loop) {
  return loop.getNumBlocks() == 1 && loop.getHeader()->size() <= longestBody &&
         any_of(loop.getHeader()->phis(),
                [](const PHINode& phi) { return phi.getType()->isFloatingPointTy(); });
}

PreservedAnalyses PairRows::run(Function& function, FunctionAnalysisManager& analyses) const {
  NestFinder finder(function, analyses, areTripsItems);
  std::vector<Nest> nests;
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (std::optional<Nest> nest = finder.find(*loop)) nests.push_back(std::move(*nest));
  if (nests.empty()) return PreservedAnalyses::allInSet<CFGAnalyses>();
  SmallVector<AllocaInst*> variables;
  for (const Nest& nest : nests) Pairer(nest, variables).run();
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
  return PreservedAnalyses::none();
}

}  // namespace weft
