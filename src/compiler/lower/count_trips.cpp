#include "compiler/lower/count_trips.h"

#include <llvm/ADT/MapVector.h>

#include "compiler/analysis/parameter_shapes.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/versions/folds.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Terms = SmallMapVector<Value*, int, 4>;

// Signed sums that do not wrap are exact, so they may be regrouped in wider arithmetic.
void addTerms(Terms& terms, Value* value, int sign, unsigned depth = 0) {
  Value* left = nullptr;
  Value* right = nullptr;
  const bool isSum = match(value, m_NSWAddLike(m_Value(left), m_Value(right)));
  if (depth < 4 && (isSum || match(value, m_NSWSub(m_Value(left), m_Value(right))))) {
    addTerms(terms, left, sign, depth + 1);
    addTerms(terms, right, isSum ? sign : -sign, depth + 1);
  } else {
    terms[value] += sign;
  }
}

// The test `left < right` becomes `count + left - right < 0`, with the loop's variable at its
// start.
void recount(const Loop& loop, ICmpInst& test, const ShapeAnalysis& shapes) {
  Terms terms;
  addTerms(terms, test.getOperand(0), 1);
  addTerms(terms, test.getOperand(1), -1);
  const auto* variable =
      find_if(terms, [&](const auto& term) { return !loop.isLoopInvariant(term.first); });
  auto* phi = variable != terms.end() ? dyn_cast<PHINode>(variable->first) : nullptr;
  const APInt* step = nullptr;
  if (!phi || phi->getParent() != loop.getHeader() || std::abs(variable->second) != 1 ||
      !match(phi->getIncomingValueForBlock(loop.getLoopLatch()),
             m_NSWAdd(m_Specific(phi), m_APInt(step))))
    return;
  const int sign = std::exchange(terms[phi], 0);
  addTerms(terms, phi->getIncomingValueForBlock(loop.getLoopPreheader()), sign);
  terms.remove_if([](const auto& term) { return term.second == 0; });
  if (!all_of(make_first_range(terms), [&](Value* term) {
        return loop.isLoopInvariant(term) && shapes.of(term).isUniform();
      }))
    return;

  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  Value* start = builder.getInt64(0);
  for (const auto& [term, factor] : terms)
    start = builder.CreateAdd(start, builder.CreateMul(builder.CreateSExt(term, start->getType()),
                                                       builder.getInt64(factor)));
  builder.SetInsertPoint(&loop.getHeader()->front());
  PHINode* count = builder.CreatePHI(start->getType(), 2, "count");
  builder.SetInsertPoint(&test);
  test.replaceAllUsesWith(builder.CreateICmp(test.getPredicate(), count, builder.getInt64(0)));
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  count->addIncoming(start, loop.getLoopPreheader());
  count->addIncoming(builder.CreateNSWAdd(count, builder.getInt64(sign * step->getSExtValue())),
                     loop.getLoopLatch());
}

}  // namespace

void countTrips(Function& kernel) {
  if (LoopInfo(DominatorTree(kernel)).empty()) return;
  foldWindowTests(kernel);
  const ShapeAnalysis shapes(kernel, shapeOptionsInGroup(kernel));
  for (const Loop* loop : shapes.schedule().loops().getLoopsInPreorder()) {
    ICmpInst* test = loop->getLatchCmpInst();
    if (test && loop->contains(test) && !test->isUnsigned() &&
        test->getOperand(0)->getType()->isIntegerTy(32) && !shapes.of(test).isUniform())
      recount(*loop, *test, shapes);
  }
}

}  // namespace weft
