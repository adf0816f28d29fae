#include "compiler/vectorize/guesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/vectorize/packet.h"
#include "compiler/vectorize/shape_rules.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// An instruction seen as a function of its one operand that has a stride.
struct Pattern {
  enum class Kind {
    extension,   // Keeps the stride unless the operand wraps.
    clamp,       // Leaves the operand as it is.
    choice,      // A select that picks the operand.
    quotient,    // Is the same along a row.
    remainder,   // Keeps the stride.
    comparison,  // Is the same in the whole packet.
  };

  Kind kind;
  unsigned operand;
  bool isSigned;
};

// With a constant period, at least seven rows in eight have to lie within one period.
bool isLongPeriod(const Value* divisor, bool isShift, uint64_t span) {
  const auto* constant = dyn_cast<ConstantInt>(divisor);
  if (!constant) return true;
  const uint64_t value = constant->getValue().abs().getLimitedValue();
  return (isShift ? uint64_t{1} << std::min<uint64_t>(value, 63) : value + 1) >= 8 * span;
}

bool looksLikeLowMask(const Value* value) {
  return match(value,
               m_CombineOr(m_LowBitMask(), m_CombineOr(m_Add(m_Value(), m_LowBitMask()),
                                                       m_Not(m_Shl(m_AllOnes(), m_Value())))));
}

std::optional<Pattern> findPattern(const Instruction& instruction, const ShapeAnalysis& shapes) {
  using enum Pattern::Kind;
  const auto shape = [&](unsigned index) { return shapes.of(instruction.getOperand(index)); };
  const auto isStrided = [&](unsigned index) {
    const Type* type = instruction.getOperand(index)->getType();
    return shape(index).hasStride() && shape(index).stride != 0 && shape(index).hasSmallSteps() &&
           (type->isIntegerTy(32) || type->isIntegerTy(64));
  };
  if (isa<SExtInst, ZExtInst>(instruction) && isStrided(0))
    return Pattern{extension, 0, isa<SExtInst>(instruction)};
  if (match(&instruction, m_Intrinsic<Intrinsic::abs>()) && isStrided(0) && shape(0).stride > 0)
    return Pattern{clamp, 0, true};
  if (isa<SelectInst>(instruction) && (isStrided(1) || isStrided(2))) {
    const bool picksFirst = isStrided(1) && (!isStrided(2) || shape(1).stride >= shape(2).stride);
    return Pattern{choice, picksFirst ? 1U : 2U, false};
  }
  if (!isa<BinaryOperator, ICmpInst, MinMaxIntrinsic>(instruction)) return std::nullopt;

  if (const auto* bound = dyn_cast<MinMaxIntrinsic>(&instruction);
      bound && isStrided(0) && isStrided(1))
    return Pattern{clamp, shape(0).stride >= shape(1).stride ? 0U : 1U, bound->isSigned()};
  const unsigned strided = isStrided(0) ? 0 : 1;
  const Value* other = instruction.getOperand(1 - strided);
  if (!shapes.of(other).isUniformInRows()) return std::nullopt;
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction);
      compare && compare->getType()->isIntegerTy() &&
      (isStrided(strided) || shape(strided).isUniformInRows()))
    return Pattern{comparison, strided, compare->isSigned()};
  if (!isStrided(strided)) return std::nullopt;
  if (const auto* bound = dyn_cast<MinMaxIntrinsic>(&instruction))
    return Pattern{clamp, strided, bound->isSigned()};

  const unsigned opcode = instruction.getOpcode();
  const uint64_t span = std::abs(shape(strided).stride) * shapes.layout().columns;
  if (!isLongPeriod(other, instruction.isShift(), span)) return std::nullopt;
  if (opcode == Instruction::And && looksLikeLowMask(other))
    return Pattern{remainder, strided, false};
  if (strided != 0) return std::nullopt;
  switch (opcode) {
    case Instruction::SDiv:
    case Instruction::AShr: return Pattern{quotient, 0, true};
    case Instruction::UDiv:
    case Instruction::LShr: return Pattern{quotient, 0, false};
    case Instruction::SRem: return Pattern{remainder, 0, true};
    case Instruction::URem: return Pattern{remainder, 0, false};
    default: return std::nullopt;
  }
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

// The test for one row.
class RowTest {
 public:
  RowTest(Packet& packet, const Instruction& instruction, const Pattern& pattern, unsigned row)
      : packet_(packet),
        builder_(packet.builder()),
        instruction_(instruction),
        pattern_(pattern),
        row_(row),
        first_(base(pattern.operand)),
        span_(packet.shapeOf(instruction.getOperand(pattern.operand)).stride *
              (packet.layout().columns - 1)),
        last_(span_ ? builder_.CreateAdd(first_, constant(span_)) : first_) {}

  Value* emit() {
    using enum Pattern::Kind;
    switch (pattern_.kind) {
      case extension: return doesNotWrap();
      case choice: return pattern_.operand == 1 ? base(0) : builder_.CreateNot(base(0));
      case clamp: return isLeftAlone();
      case remainder: return keepsSpan();
      case quotient: return endsAgree();
      case comparison: break;
    }
    if (span_ == 0) return builder_.getTrue();
    if (!cast<ICmpInst>(instruction_).isEquality()) return endsAgree();
    Value* distance = builder_.CreateSub(base(1 - pattern_.operand), span_ > 0 ? first_ : last_);
    return builder_.CreateICmpUGT(distance, constant(std::abs(span_)));
  }

  Value* atFirstLane() { return at(first_); }

 private:
  Value* base(unsigned operand) { return packet_.base(instruction_.getOperand(operand), row_); }
  Constant* constant(int64_t value) { return ConstantInt::getSigned(first_->getType(), value); }

  Instruction* at(Value* lane) {
    Instruction* copy = packet_.copyForRow(instruction_, row_);
    copy->setOperand(pattern_.operand, lane);
    copy->dropPoisonGeneratingAnnotations();
    return copy;
  }

  Value* doesNotWrap(Value* first, Value* last, int64_t span) {
    return builder_.CreateICmp(pattern_.isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT,
                               span > 0 ? first : last, span > 0 ? last : first);
  }
  Value* doesNotWrap() { return doesNotWrap(first_, last_, span_); }

  // By a minimum, a maximum or an absolute value.
  Value* isLeftAlone() {
    if (!isa<MinMaxIntrinsic>(instruction_))
      return builder_.CreateAnd(doesNotWrap(), builder_.CreateIsNotNeg(first_));
    Value* test = builder_.CreateAnd(doesNotWrap(), builder_.CreateICmpEQ(at(first_), first_));
    // The bound may have a stride too, as where an index is mirrored.
    const unsigned other = 1 - pattern_.operand;
    const int64_t span =
        packet_.shapeOf(instruction_.getOperand(other)).stride * (packet_.layout().columns - 1);
    Value* bound = base(other);
    if (span != 0) {
      bound = builder_.CreateAdd(bound, constant(span));
      test = builder_.CreateAnd(test, doesNotWrap(base(other), bound, span));
    }
    Instruction* atLast = at(last_);
    if (span != 0) atLast->setOperand(other, bound);
    return builder_.CreateAnd(test, builder_.CreateICmpEQ(atLast, last_));
  }

  // The function is monotonic, so what holds at both ends holds between them.
  Value* endsAgree() {
    return builder_.CreateAnd({doesNotWrap(), builder_.CreateICmpEQ(at(first_), at(last_))});
  }

  Value* keepsSpan() {
    if (instruction_.getOpcode() == Instruction::And) {
      // The mask's lowest run of ones covers every bit in which the lanes differ.
      Value* mask = base(1 - pattern_.operand);
      Value* run =
          builder_.CreateAnd(mask, builder_.CreateNot(builder_.CreateAdd(mask, constant(1))));
      return builder_.CreateAnd(builder_.CreateICmpULE(builder_.CreateXor(first_, last_), run),
                                doesNotWrap());
    }
    Value* start = at(first_);
    Value* test = builder_.CreateICmpEQ(builder_.CreateSub(at(last_), start), constant(span_));
    return builder_.CreateAnd(test, doesNotWrap());
  }

  Packet& packet_;
  IRBuilder<>& builder_;
  const Instruction& instruction_;
  Pattern pattern_;
  unsigned row_;
  Value* first_;
  int64_t span_;
  Value* last_;
};

bool rowsAreAlike(const Instruction& instruction, const ShapeAnalysis& shapes) {
  return all_of(instruction.operands(),
                [&](const Use& use) { return shapes.of(use).repeatsInRows(); });
}

}  // namespace

std::optional<Shape> guessedShape(const Instruction& instruction, const Shape& proven,
                                  const ShapeAnalysis& shapes) {
  if (proven.isRegular() && !isa<ICmpInst>(instruction)) return std::nullopt;
  const std::optional<Pattern> pattern = findPattern(instruction, shapes);
  if (!pattern) return std::nullopt;
  const Shape operand = shapes.of(instruction.getOperand(pattern->operand));
  const bool isFlat =
      pattern->kind == Pattern::Kind::quotient || pattern->kind == Pattern::Kind::comparison;
  const int64_t stride = isFlat ? 0 : operand.stride;
  if (!all_of(instruction.operands(), [&](const Use& use) { return shapes.of(use).isRegular(); }))
    return Shape::likely(stride);
  if (pattern->kind == Pattern::Kind::choice &&
      !shapes.of(instruction.getOperand(0)).isUniformInRows())
    return Shape::likely(stride);
  if (pattern->kind == Pattern::Kind::comparison || rowsAreAlike(instruction, shapes))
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
  if (stride == 0) return std::nullopt;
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
  using enum Pattern::Kind;
  const Pattern pattern = *findPattern(instruction, shapes);
  // An address gets by without a test.
  if (pattern.kind == extension)
    return !all_of(instruction.users(), [&](const User* user) {
      const auto* gep = dyn_cast<GEPOperator>(user);
      return gep && narrowIndex(*gep, &instruction, shapes);
    });
  const Value* strided = instruction.getOperand(pattern.operand);
  const Value* other = instruction.getOperand(pattern.kind == choice ? 0 : 1 - pattern.operand);
  // A constant within a short range, such as a sub-group's, splits most packets.
  if (isa<Constant>(other) && strided->getType()->isIntegerTy() &&
      computeKnownBits(strided, instruction.getDataLayout())
          .getMaxValue()
          .ult(2 * shapes.layout().columns))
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

Value* emitHoldsInAllLanes(Packet& packet, const Value& condition) {
  const auto* compare = dyn_cast<ICmpInst>(&condition);
  const std::optional<Pattern> pattern =
      compare ? findPattern(*compare, packet.shapes()) : std::nullopt;
  if (!pattern || !packet.shapeOf(compare->getOperand(pattern->operand)).isRegular())
    return nullptr;
  Value* lanesAgree = emitGuessTest(packet, *compare);
  return packet.builder().CreateAnd(lanesAgree,
                                    RowTest(packet, *compare, *pattern, 0).atFirstLane());
}

Value* emitGuessTest(Packet& packet, const Instruction& instruction) {
  const Pattern pattern = *findPattern(instruction, packet.shapes());
  const unsigned rows = rowsAreAlike(instruction, packet.shapes()) ? 1 : packet.layout().rows;
  SmallVector<Value*> tests;
  Value* outcome = nullptr;
  for (unsigned row = 0; row < rows; ++row) {
    RowTest test(packet, instruction, pattern, row);
    tests.push_back(test.emit());
    if (pattern.kind != Pattern::Kind::comparison || rows == 1) continue;
    Value* before = std::exchange(outcome, test.atFirstLane());
    if (before) tests.push_back(packet.builder().CreateICmpEQ(before, outcome));
  }
  return packet.builder().CreateAnd(tests);
}

}  // namespace weft
