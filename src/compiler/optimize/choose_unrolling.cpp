#include "compiler/optimize/choose_unrolling.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

// In instructions, after unrolling.
constexpr uint64_t sizeLimit = 2000;
// A larger array would not stay in registers anyway.
constexpr uint64_t arrayByteLimit = 1024;

bool indexesSmallArray(const Instruction& instruction, const Loop& loop,
                       ScalarEvolution& evolution) {
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  const auto* array = pointer ? dyn_cast<AllocaInst>(getUnderlyingObject(pointer)) : nullptr;
  if (!array || *array->getAllocationSize(array->getDataLayout()) > arrayByteLimit) return false;
  return !evolution.isLoopInvariant(evolution.getSCEV(const_cast<Value*>(pointer)), &loop);
}

void mark(Loop& loop, StringRef property) {
  LLVMContext& context = loop.getHeader()->getContext();
  loop.setLoopID(
      makePostTransformationMetadata(context, loop.getLoopID(), {"llvm.loop.unroll."},
                                     {MDNode::get(context, MDString::get(context, property))}));
}

// As a loop from y to min(y + 1, rows) does, which LLVM's count of trips does not show.
bool endsInFirstTrip(const Loop& loop, ScalarEvolution& evolution) {
  const ICmpInst* test = loop.getLatchCmpInst();
  if (!test || !test->getOperand(0)->getType()->isIntegerTy()) return false;
  const auto* counter = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(test->getOperand(0)));
  const SCEV* limit = evolution.getSCEV(test->getOperand(1));
  if (!counter || counter->getLoop() != &loop) return false;
  const bool staysIfTrue =
      loop.getLoopLatch()->getTerminator()->getSuccessor(0) == loop.getHeader();
  const CmpInst::Predicate stays = staysIfTrue ? test->getPredicate() : test->getInversePredicate();
  const bool staysBelowMinimum = (stays == CmpInst::ICMP_SLT && isa<SCEVSMinExpr>(limit)) ||
                                 (stays == CmpInst::ICMP_ULT && isa<SCEVUMinExpr>(limit));
  return staysBelowMinimum && is_contained(limit->operands(), counter->getStart());
}

void leaveAtLatch(Loop& loop, ScalarEvolution& evolution) {
  auto* branch = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  branch->setCondition(
      ConstantInt::getBool(branch->getContext(), branch->getSuccessor(0) != loop.getHeader()));
  evolution.forgetTopmostLoop(&loop);
}

// Returns the loop's size once it and its inner loops have been dealt with.
uint64_t choose(Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution) {
  uint64_t size = 0;
  for (Loop* inner : loop) size += choose(*inner, loops, evolution);
  bool hasBarrier = false;
  bool hasArray = false;
  for (const BasicBlock* block : loop.blocks()) {
    if (loops.getLoopFor(block) == &loop) size += block->size();
    for (const Instruction& instruction : *block) {
      hasBarrier |= isBarrier(instruction);
      hasArray = hasArray || indexesSmallArray(instruction, loop, evolution);
    }
  }

  if (endsInFirstTrip(loop, evolution)) leaveAtLatch(loop, evolution);
  const uint64_t trips = evolution.getSmallConstantTripCount(&loop);
  const TransformationMode asked = hasUnrollTransformation(&loop);
  if (asked & TM_Disable) return size;
  if (asked == TM_ForcedByUser) return size * std::max<uint64_t>(trips, 1);
  if (hasBarrier) {
    mark(loop, "llvm.loop.unroll.disable");
  } else if (hasArray && trips != 0 && size * trips <= sizeLimit) {
    mark(loop, "llvm.loop.unroll.full");
    return size * trips;
  }
  return size;
}

}  // namespace

PreservedAnalyses ChooseUnrolling::run(Function& function, FunctionAnalysisManager& analyses) {
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  for (Loop* loop : loops)
    choose(*loop, loops, analyses.getResult<ScalarEvolutionAnalysis>(function));
  return PreservedAnalyses::all();
}

}  // namespace weft
