#include "compiler/analysis/guesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/shape_rules.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// With a constant period, at least seven rows in eight have to lie within one period. All do if
// they count an id, and fit into the period evenly, unless the range has an odd offset.
bool suitsPeriod(const Instruction& operation, unsigned strided, uint64_t span) {
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1 - strided));
  if (!constant) return true;
  uint64_t period = constant->getValue().abs().getLimitedValue();
  if (operation.isShift()) period = uint64_t{1} << std::min<uint64_t>(period, 63);
  if (operation.getOpcode() == Instruction::And) ++period;
  Value* count = operation.getOperand(strided);
  match(count, m_ZExt(m_Value(count)));
  return period >= 8 * span || (isa<Argument>(count) && period != 0 && period % span == 0);
}

bool looksLikeLowMask(const Value* value) {
  return match(value,
               m_CombineOr(m_LowBitMask(), m_CombineOr(m_Add(m_Value(), m_LowBitMask()),
                                                       m_Not(m_Shl(m_AllOnes(), m_Value())))));
}

bool decidesExit(const Value& condition, const Loop& loop, unsigned depth = 0) {
  return any_of(condition.users(), [&](const User* user) {
    const auto* reader = cast<Instruction>(user);
    if (!loop.contains(reader)) return false;
    if (isa<BranchInst>(reader)) return loop.isLoopExiting(reader->getParent());
    return reader->getType()->isIntegerTy(1) && depth < 4 && decidesExit(*reader, loop, depth + 1);
  });
}

// A loop that only works on indices, as at an image's border, is soon run again.
bool followsWork(const BasicBlock& block, const Schedule& schedule) {
  for (const BasicBlock* earlier : schedule.order()) {
    if (earlier == &block) break;
    const Loop* loop = schedule.loops().getLoopFor(earlier);
    if (loop && !loop->contains(&block) &&
        (earlier->size() > 24 || any_of(*earlier, IsaPred<LoadInst, CallInst, FPMathOperator>)))
      return true;
  }
  return false;
}

bool hasStrideOf(const Shape& shape, int64_t stride) {
  return shape.isRegular() && shape.stride == stride;
}

// Whether it compares two values that step alike along a row, as the ends of a window do.
bool comparesInStep(const Instruction& instruction, const ShapeAnalysis& shapes) {
  if (!isa<ICmpInst>(instruction)) return false;
  const Shape left = shapes.of(instruction.getOperand(0));
  return left.isRegular() && left.stride != 0 &&
         hasStrideOf(shapes.of(instruction.getOperand(1)), left.stride);
}

// Whether it is a row's number, which a loop has to bring back only where it is past a border.
bool foldsRowInLoop(const PHINode& phi, const ShapeAnalysis& shapes) {
  const auto isRow = [&](const Value* value) {
    return shapes.of(value).isUniformInRows() && !shapes.of(value).isUniform();
  };
  const auto leavesLoop = [&](const Value* value) {
    const auto* exit = dyn_cast<PHINode>(value);
    return exit && shapes.schedule().loops().getLoopFor(exit->getIncomingBlock(0));
  };
  return any_of(phi.incoming_values(), isRow) &&
         all_of(phi.incoming_values(), [&](const Value* value) {
           return shapes.of(value).isUniformInRows() || leavesLoop(value);
         });
}

}  // namespace

std::optional<GuessPattern> findGuessPattern(const Instruction& instruction,
                                             const ShapeAnalysis& shapes) {
  using enum GuessPattern::Kind;
  const auto shape = [&](unsigned index) { return shapes.of(instruction.getOperand(index)); };
  const auto isStrided = [&](unsigned index) {
    const Type* type = instruction.getOperand(index)->getType();
    return shape(index).hasStride() && shape(index).stride != 0 && shape(index).hasSmallSteps() &&
           (type->isIntegerTy(32) || type->isIntegerTy(64));
  };
  // Strides have 64 bits, and `mul_hi` extends to 128.
  if (instruction.getType()->getScalarSizeInBits() > 64) return std::nullopt;
  if (isa<SExtInst, ZExtInst>(instruction) && isStrided(0))
    return GuessPattern{extension, 0, isa<SExtInst>(instruction)};
  if (match(&instruction, m_Intrinsic<Intrinsic::abs>()) && isStrided(0) && shape(0).stride > 0)
    return GuessPattern{clamp, 0, true};
  if (match(&instruction, m_Intrinsic<Intrinsic::usub_sat>()) && isStrided(0) &&
      shape(1).isUniformInRows())
    return GuessPattern{clamp, 0, false};
  if (comparesInStep(instruction, shapes) && isStrided(0))
    return GuessPattern{comparison, 0, cast<ICmpInst>(instruction).isSigned()};
  if (isa<SelectInst>(instruction) && (isStrided(1) || isStrided(2))) {
    const bool picksFirst = isStrided(1) && (!isStrided(2) || shape(1).stride >= shape(2).stride);
    return GuessPattern{choice, picksFirst ? 1U : 2U, false};
  }
  if (!isa<BinaryOperator, ICmpInst, MinMaxIntrinsic>(instruction)) return std::nullopt;

  if (const auto* bound = dyn_cast<MinMaxIntrinsic>(&instruction);
      bound && isStrided(0) && isStrided(1))
    return GuessPattern{clamp, shape(0).stride >= shape(1).stride ? 0U : 1U, bound->isSigned()};
  const unsigned strided = isStrided(0) ? 0 : 1;
  const Value* other = instruction.getOperand(1 - strided);
  if (!shapes.of(other).isUniformInRows()) return std::nullopt;
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction);
      compare && compare->getType()->isIntegerTy() &&
      (isStrided(strided) || shape(strided).isUniformInRows()))
    return GuessPattern{comparison, strided, compare->isSigned()};
  if (!isStrided(strided)) return std::nullopt;
  if (const auto* bound = dyn_cast<MinMaxIntrinsic>(&instruction))
    return GuessPattern{clamp, strided, bound->isSigned()};

  const unsigned opcode = instruction.getOpcode();
  const uint64_t span = std::abs(shape(strided).stride) * shapes.layout().columns;
  if (!suitsPeriod(instruction, strided, span)) return std::nullopt;
  if (opcode == Instruction::And && looksLikeLowMask(other))
    return GuessPattern{remainder, strided, false};
  if (strided != 0) return std::nullopt;
  switch (opcode) {
    case Instruction::SDiv:
    case Instruction::AShr: return GuessPattern{quotient, 0, true};
    case Instruction::UDiv:
    case Instruction::LShr: return GuessPattern{quotient, 0, false};
    case Instruction::SRem: return GuessPattern{remainder, 0, true};
    case Instruction::URem: return GuessPattern{remainder, 0, false};
    default: return std::nullopt;
  }
}

bool rowsAreAlike(const Instruction& instruction, const ShapeAnalysis& shapes) {
  return all_of(instruction.operands(),
                [&](const Use& use) { return shapes.of(use).repeatsInRows(); });
}

std::optional<Shape> guessedShape(const Instruction& instruction, const Shape& proven,
                                  const ShapeAnalysis& shapes) {
  if (proven.isRegular() && !isa<ICmpInst>(instruction)) return std::nullopt;
  const std::optional<GuessPattern> pattern = findGuessPattern(instruction, shapes);
  if (!pattern) return std::nullopt;
  const Shape operand = shapes.of(instruction.getOperand(pattern->operand));
  const bool isFlat = pattern->kind == GuessPattern::Kind::quotient ||
                      pattern->kind == GuessPattern::Kind::comparison;
  const int64_t stride = isFlat ? 0 : operand.stride;
  if (!all_of(instruction.operands(), [&](const Use& use) { return shapes.of(use).isRegular(); }))
    return Shape::likely(stride);
  if (pattern->kind == GuessPattern::Kind::choice &&
      !shapes.of(instruction.getOperand(0)).isUniformInRows())
    return Shape::likely(stride);
  if (pattern->kind == GuessPattern::Kind::comparison || rowsAreAlike(instruction, shapes))
    return Shape{Shape::Kind::regular, stride};
  return Shape{Shape::Kind::regular, stride, std::nullopt};
}

std::optional<Shape> guessedShape(const PHINode& phi, const ShapeAnalysis& shapes) {
  if (!phi.getType()->isIntegerTy() || shapes.schedule().loops().getLoopFor(phi.getParent()) ||
      followsWork(*phi.getParent(), shapes.schedule()))
    return std::nullopt;
  int64_t stride = 0;
  for (const Value* incoming : phi.incoming_values())
    if (const Shape shape = shapes.of(incoming); shape.isRegular() && shape.hasSmallSteps())
      stride = std::max(stride, shape.stride);
  if (stride == 0 && !foldsRowInLoop(phi, shapes)) return std::nullopt;
  Shape guess;
  for (const Value* incoming : phi.incoming_values())
    if (hasStrideOf(shapes.of(incoming), stride)) guess = meet(guess, shapes.of(incoming));
  return guess;
}

bool breaksGuess(const BasicBlock& from, const BasicBlock& to, const ShapeAnalysis& shapes) {
  return any_of(to.phis(), [&](const PHINode& phi) {
    return shapes.isGuess(phi) &&
           !hasStrideOf(shapes.of(phi.getIncomingValueForBlock(&from)), shapes.of(&phi).stride);
  });
}

bool isSafeBet(const Instruction& instruction, const ShapeAnalysis& shapes) {
  using enum GuessPattern::Kind;
  const GuessPattern pattern = *findGuessPattern(instruction, shapes);
  // An address gets by without a test.
  if (pattern.kind == extension)
    return !all_of(instruction.users(), [&](const User* user) {
      const auto* gep = dyn_cast<GEPOperator>(user);
      return gep && narrowIndex(*gep, &instruction, shapes);
    });
  const Value* strided = instruction.getOperand(pattern.operand);
  const Value* other = instruction.getOperand(pattern.kind == choice ? 0 : 1 - pattern.operand);
  // Such a guess fails only where a side wraps, unless the rows differ.
  if (comparesInStep(instruction, shapes)) {
    const std::optional<int64_t> rowStep = shapes.of(strided).rowStep;
    return shapes.layout().rows == 1 || (rowStep && rowStep == shapes.of(other).rowStep);
  }
  const auto isShort = [&](const Value* count) {
    return count->getType()->isIntegerTy() && computeKnownBits(count, instruction.getDataLayout())
                                                  .getMaxValue()
                                                  .ult(2 * shapes.layout().columns);
  };
  // A constant within a short range, such as a sub-group's, splits most packets.
  if (isa<Constant>(other) && isShort(strided)) return false;
  // A neighbour's place in a short row is clamped because it leaves that row.
  if (Value* place = nullptr; pattern.kind == clamp &&
                              match(strided, m_Add(m_Value(place), m_ConstantInt())) &&
                              isShort(place))
    return false;

  const Loop* loop = shapes.schedule().loops().getLoopFor(instruction.getParent());
  if (!loop) return !followsWork(*instruction.getParent(), shapes.schedule());
  // A loop that sweeps one side past the other meets the case that fails in every packet.
  const Loop& outermost = *loop->getOutermostLoop();
  if (pattern.kind == choice) return shapes.of(other).isUniform();
  if (!outermost.isLoopInvariant(other) || decidesExit(instruction, *loop)) return false;
  const auto* compare = dyn_cast<ICmpInst>(&instruction);
  return pattern.kind == clamp || (compare && !compare->isEquality()) ||
         outermost.isLoopInvariant(strided);
}

}  // namespace weft
