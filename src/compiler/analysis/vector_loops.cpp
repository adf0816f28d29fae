#include "compiler/analysis/vector_loops.h"

#include "compiler/analysis/alike_statements.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// Less does not make up for the tests before the loop, and the trips that are left over.
constexpr float leastGain = 1.5;
// In plain instructions.
constexpr float scalarDivision = 8;
constexpr float vectorDivision = 20;
constexpr float shuffle = 2;
constexpr float perLaneOfSplitAccess = 2.5;
constexpr float perLaneOfLookUp = 5;  // Its index must first come out of a vector.
// LLVM takes fields out of whole vectors if a trip moves on by at most this many.
constexpr int64_t mostFields = 8;
// A store that comes round again sooner than this keeps the trips apart.
constexpr int64_t fewTrips = 16;

// Whether each trip's value follows from a counter, or is a fold whose order does not matter.
bool needsNoEarlierTrip(const PHINode& phi, const Loop& loop) {
  const auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  // A copy of the counter in another type.
  if (isa_and_nonnull<SExtInst, ZExtInst>(next))
    return any_of(loop.getHeader()->phis(), [&](const PHINode& counter) {
      return counter.getIncomingValueForBlock(loop.getLoopLatch()) == next->getOperand(0);
    });
  // A fold under a condition.
  if (isa_and_nonnull<SelectInst, PHINode>(next) && is_contained(next->operands(), &phi))
    for (const Value* operand : next->operands())
      if (const auto* step = dyn_cast<BinaryOperator>(operand)) next = step;
  if (!next || !is_contained(next->operands(), &phi)) return false;
  if (phi.getType()->isFloatingPointTy())
    return isa<FPMathOperator>(next) && next->hasAllowReassoc();
  return next->isAssociative() || next->getOpcode() == Instruction::Sub ||
         isa<GetElementPtrInst>(next);
}

// Whether it ends only when a counter reaches a number that is known as it starts.
bool runsToBound(const Loop& loop) {
  const ICmpInst* test = loop.getLatchCmpInst();
  if (!test || loop.getExitingBlock() != loop.getLoopLatch()) return false;
  const bool isBoundFirst = loop.isLoopInvariant(test->getOperand(0));
  if (!isBoundFirst && !loop.isLoopInvariant(test->getOperand(1))) return false;
  const Value* counter = test->getOperand(isBoundFirst ? 1 : 0);
  while (isa<CastInst, BinaryOperator, GetElementPtrInst>(counter) &&
         all_of(drop_begin(cast<User>(counter)->operands()),
                [&](const Value* operand) { return loop.isLoopInvariant(operand); }))
    counter = cast<User>(counter)->getOperand(0);
  return isa<PHINode>(counter);
}

class LoopJudge {
 public:
  LoopJudge(const Loop& loop, const CodeSummary& summary, unsigned registerBytes)
      : loop_(loop), summary_(summary), registerBytes_(registerBytes) {}

  std::optional<float> gain() {
    for (const BasicBlock* block : loop_.blocks())
      for (const Instruction& instruction : *block)
        if (!admit(instruction)) return std::nullopt;
    const float trips = 1.0F * registerBytes_ / widestBytes_;
    float scalar = 0;
    float vector = 0;
    for (const BasicBlock* block : loop_.blocks()) {
      const PackWidths packed = findAlikeStatements(*block, summary_, registerBytes_);
      for (const Instruction& instruction : *block) {
        if (isa<PHINode, GetElementPtrInst>(instruction) || isOnlyAddress(instruction)) continue;
        const bool divides = isDivision(instruction);
        scalar += (divides ? scalarDivision : 1) / std::max(packed.lookup(&instruction), 1U);
        if (isa<LoadInst, StoreInst>(instruction)) {
          vector += ofAccess(instruction, trips);
        } else if (instruction.isIntDivRem()) {
          vector += isa<Constant>(instruction.getOperand(1)) ? scalarDivision : vectorDivision;
        } else {
          vector += divides ? vectorDivision : 1;
        }
      }
    }
    const float gain = std::min(trips * scalar / vector, trips);
    return gain >= leastGain ? std::optional(gain) : std::nullopt;
  }

 private:
  static bool isDivision(const Instruction& instruction) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    return instruction.getOpcode() == Instruction::FDiv ||
           (call && call->getIntrinsicID() == Intrinsic::sqrt);
  }

  static bool isOnlyAddress(const Instruction& instruction, unsigned depth = 0) {
    return isa<CastInst, BinaryOperator>(instruction) && depth < 4 &&
           all_of(
               instruction.users(),
               [&](const User* user) {
                 return isa<GetElementPtrInst>(user) ||
                        isOnlyAddress(*cast<Instruction>(user), depth + 1);
               });
  }

  static int64_t bytesOf(const Instruction& access) {
    return access.getDataLayout().getTypeStoreSize(accessedType(access));
  }

  bool admit(const Instruction& instruction) {
    if (instruction.getType()->isVectorTy() || instruction.isAtomic() || instruction.isVolatile())
      return false;
    if (const auto* phi = dyn_cast<PHINode>(&instruction))
      return phi->getParent() != loop_.getHeader() || needsNoEarlierTrip(*phi, loop_);
    if (const auto* call = dyn_cast<CallInst>(&instruction))
      return isTriviallyVectorizable(call->getIntrinsicID());
    if (!isa<LoadInst, StoreInst>(instruction)) return true;
    const AccessSummary* access = summary_.accessOf(instruction);
    if (!access) return false;
    widestBytes_ = std::max(widestBytes_, bytesOf(instruction));
    if (isa<LoadInst>(instruction)) return true;
    stored_[access->base].insert(access->offset);
    return access->alongLoop.front().bytes != 0 &&
           !instruction.getOperand(0)->getType()->isVectorTy();
  }

  float ofAccess(const Instruction& instruction, float trips) const {
    const AccessSummary& access = *summary_.accessOf(instruction);
    const Stride step = access.alongLoop.front();
    if (step.isZero()) return 1;
    const float split = perLaneOfSplitAccess * trips;
    if (step.kind == Stride::Kind::irregular) return perLaneOfLookUp * trips;
    if (!step.isConstant()) return split;
    const int64_t bytes = bytesOf(instruction);
    int64_t storedNearby = 0;
    if (const auto stored = stored_.find(access.base); stored != stored_.end())
      for (const int64_t offset : stored->second) {
        const int64_t distance = offset - access.offset;
        const int64_t tripsLater = distance / step.bytes;
        if (isa<LoadInst>(instruction) && distance % step.bytes == 0 && tripsLater > 0 &&
            tripsLater < fewTrips)
          return INFINITY;
        storedNearby += tripsLater == 0;
      }
    const int64_t fields = std::abs(step.bytes) / bytes;
    // A whole vector may be stored only if the trips fill it.
    if (step.bytes % bytes != 0 || fields > mostFields ||
        (isa<StoreInst>(instruction) && storedNearby < fields))
      return split;
    return std::min(1 + shuffle * (fields - 1), split);
  }

  const Loop& loop_;
  const CodeSummary& summary_;
  unsigned registerBytes_;
  int64_t widestBytes_ = 4;
  SmallDenseMap<uint64_t, SmallDenseSet<int64_t>> stored_;  // The offsets from each base.
};

}  // namespace

std::optional<float> gainOfVectorLoop(const Loop& loop, const CodeSummary& summary,
                                      unsigned registerBytes) {
  if (!loop.isInnermost() || !runsToBound(loop)) return std::nullopt;
  return LoopJudge(loop, summary, registerBytes).gain();
}

}  // namespace weft
