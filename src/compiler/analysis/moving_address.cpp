#include "compiler/analysis/moving_address.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace PatternMatch;

namespace {

// The values that the loop carries and that go into the address. A remainder or a mask ends the
// search for them, since it would lead round in a circle.
SmallVector<const PHINode*> carriedInto(const Value& address, const Loop& loop) {
  SmallVector<const PHINode*> carried;
  SetVector<const Value*> parts;
  parts.insert(&address);
  for (size_t done = 0; done < parts.size(); ++done) {
    const auto* part = dyn_cast<Instruction>(parts[done]);
    if (!part || !loop.contains(part)) continue;
    if (part->getParent() == loop.getHeader() && isa<PHINode>(part))
      carried.push_back(cast<PHINode>(part));
    else if (isa<GetElementPtrInst, CastInst, BinaryOperator, FreezeInst>(part) &&
             !is_contained({Instruction::URem, Instruction::SRem, Instruction::And},
                           part->getOpcode()))
      parts.insert(part->value_op_begin(), part->value_op_end());
  }
  return carried;
}

}  // namespace

bool movesOnEveryTrip(const Value& address, const Loop& loop) {
  const SmallVector<const PHINode*> carried = carriedInto(address, loop);
  const auto next = [&](const PHINode* value) {
    return value->getIncomingValueForBlock(loop.getLoopLatch());
  };
  const auto isCounter = [&](const PHINode* value) {
    const auto* step = dyn_cast<Instruction>(next(value));
    return step &&
           (isa<GetElementPtrInst>(step) || step->getOpcode() == Instruction::Add ||
            step->getOpcode() == Instruction::Sub) &&
           is_contained(step->operand_values(), value) &&
           all_of(step->operand_values(), [&](const Value* operand) {
             return operand == value || loop.isLoopInvariant(operand);
           });
  };
  const auto isLink = [&](const PHINode* value) {
    return match(next(value), m_ZExtOrSExtOrSelf(m_Load(m_Value())));
  };
  const auto isBound = [&](const PHINode* value) {
    Value* condition = nullptr;
    return match(next(value), m_Select(m_Value(condition), m_Specific(value), m_Value())) &&
           any_of(carried, [&](const PHINode* other) {
             return match(next(other),
                          m_Select(m_Specific(condition), m_Value(), m_Specific(other)));
           });
  };
  return any_of(carried, isCounter) || any_of(carried, isLink) || any_of(carried, isBound);
}

}  // namespace weft
