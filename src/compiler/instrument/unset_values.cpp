#include "compiler/instrument/unset_values.h"

#include "compiler/instrument/mark_variables.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// Of a variable's first value, until it is read.
constexpr uint32_t unreadTag = UINT32_MAX;

Type* tagTypeOf(const Value* value) {
  return value->getType()->getWithNewType(Type::getInt32Ty(value->getContext()));
}

Value* either(IRBuilder<>& builder, Value* a, Value* b) {
  if (!a || !b || a == b) return a ? a : b;
  return builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
}

// Where the elements do not correspond, each of the result's gets the tag of any.
Value* fitTo(IRBuilder<>& builder, Value* tags, Type* type) {
  if (!tags || tags->getType() == type) return tags;
  Value* any = tags;
  if (tags->getType()->isVectorTy()) {
    any = nullptr;
    for (unsigned i = 0; i < elementCount(tags->getType()); ++i)
      any = either(builder, any, builder.CreateExtractElement(tags, i));
  }
  return type->isVectorTy() ? builder.CreateVectorSplat(elementCount(type), any) : any;
}

}  // namespace

UnsetValues::UnsetValues(Function& kernel, CheckCalls& calls,
                         function_ref<bool(Instruction&)> mayReadUnwritten)
    : calls_(calls) {
  SmallVector<const Value*> pending;
  for (Instruction& instruction : instructions(kernel))
    if (markOf(instruction) == unsetMark || mayReadUnwritten(instruction))
      pending.push_back(&instruction);
  while (!pending.empty())
    if (const Value* value = pending.pop_back_val(); mayBeUnset_.insert(value).second)
      append_range(pending, value->users());
}

Value* UnsetValues::tagsOrZeros(const Value* value) const {
  Value* tags = tagsOf(value);
  return tags ? tags : Constant::getNullValue(tagTypeOf(value));
}

void UnsetValues::setTags(const Value* value, Value* tags) {
  if (tags && !match(tags, m_Zero())) tags_[value] = tags;
}

Value* UnsetValues::tagsFor(IRBuilder<>& builder, const Instruction& read, Value* isUnwritten,
                            Constant* subject) {
  if (match(isUnwritten, m_Zero())) return nullptr;
  Type* type = tagTypeOf(isUnwritten);
  return builder.CreateSelect(isUnwritten,
                              ConstantInt::get(type, calls_.addSite(read, {}, subject).index + 1),
                              Constant::getNullValue(type));
}

void UnsetValues::markUse(IRBuilder<>& builder, Value* tags, Value* condition, StringRef purpose) {
  if (!tags || condition == builder.getFalse()) return;
  Value* tag = fitTo(builder, tags, builder.getInt32Ty());
  markFault(builder, Fault::uninitialized,
            builder.CreateAnd(builder.CreateIsNotNull(tag), condition), tag, purpose);
}

Value* UnsetValues::ofOperands(IRBuilder<>& builder, Instruction& instruction) const {
  Value* tags = nullptr;
  for (const Value* operand : instruction.operand_values())
    tags = either(builder, tags, fitTo(builder, tagsOf(operand), tagTypeOf(&instruction)));
  return tags;
}

// One defined operand can decide the result alone. And a value counts as defined once some of its
// bits are, which is how programs fill a word piece by piece.
Value* UnsetValues::ofMasking(IRBuilder<>& builder, Instruction& instruction) const {
  Value* tags = ofOperands(builder, instruction);
  for (const unsigned i : {0, 1}) {
    Value* own = instruction.getOperand(i);
    Value* other = instruction.getOperand(1 - i);
    if (!tagsOf(other)) continue;
    Value* decides = builder.CreateIsNull(tagsOrZeros(own));
    if (instruction.getOpcode() != Instruction::Or) {
      decides = builder.CreateAnd(decides, builder.CreateIsNull(own));
    } else if (match(other, m_ZExt(m_Value()))) {
      decides = builder.CreateAnd(decides, builder.CreateIsNotNull(own));
    } else if (!match(other, m_CombineOr(m_And(m_Value(), m_Value()),
                                         m_LogicalShift(m_Value(), m_Value())))) {
      decides = builder.CreateAnd(decides, builder.CreateIsNull(builder.CreateNot(own)));
    }
    tags = builder.CreateSelect(decides, Constant::getNullValue(tags->getType()), tags);
  }
  return tags;
}

// An element that is made of several is defined if any of them is.
Value* UnsetValues::ofBitCast(IRBuilder<>& builder, Instruction& cast) const {
  Value* given = tagsOf(cast.getOperand(0));
  const unsigned from = elementCount(given->getType());
  const unsigned to = elementCount(cast.getType());
  if (from == to || from == 1) return fitTo(builder, given, tagTypeOf(&cast));
  Value* tags = Constant::getNullValue(tagTypeOf(&cast));
  for (unsigned i = 0; i < to; ++i) {
    Value* tag = builder.CreateExtractElement(given, i * from / to);
    for (unsigned part = i * from / to + 1; part < (i + 1) * from / to; ++part)
      tag = builder.CreateBinaryIntrinsic(Intrinsic::umin, tag,
                                          builder.CreateExtractElement(given, part));
    tags = cast.getType()->isVectorTy() ? builder.CreateInsertElement(tags, tag, i) : tag;
  }
  return tags;
}

Value* UnsetValues::resultTags(IRBuilder<>& builder, Instruction& instruction) const {
  const auto operand = [&](unsigned i) { return instruction.getOperand(i); };
  const auto tags = [&](unsigned i) { return tagsOrZeros(operand(i)); };
  const auto withThatOf = [&](unsigned i, Value* chosen) {
    return either(builder, chosen, fitTo(builder, tagsOf(operand(i)), chosen->getType()));
  };
  switch (instruction.getOpcode()) {
    case Instruction::Select:
      return withThatOf(0, builder.CreateSelect(operand(0), tags(1), tags(2)));
    case Instruction::ExtractElement:
      return withThatOf(1, builder.CreateExtractElement(tags(0), operand(1)));
    case Instruction::InsertElement:
      return withThatOf(2, builder.CreateInsertElement(tags(0), tags(1), operand(2)));
    case Instruction::ShuffleVector: {
      const ArrayRef<int> mask = cast<ShuffleVectorInst>(instruction).getShuffleMask();
      Value* moved = builder.CreateShuffleVector(tags(0), tags(1), mask);
      for (const auto [i, source] : enumerate(mask))
        if (source < 0) moved = builder.CreateInsertElement(moved, builder.getInt32(0), i);
      return moved;
    }
    case Instruction::BitCast: return ofBitCast(builder, instruction);
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Mul: return ofMasking(builder, instruction);
    case Instruction::Call:
      // Kernels pass unset values to shuffles and scans, for the work-items that have none to give.
      if (!isa<IntrinsicInst>(instruction) &&
          !callsPrimitive(instruction, Primitive::anyElementWise))
        return nullptr;
      [[fallthrough]];
    default: return ofOperands(builder, instruction);
  }
}

void UnsetValues::visitMark(CallInst& mark) {
  IRBuilder<> builder(&mark);
  const StringRef name = markOf(mark);
  Value* tags = tagsOf(mark.getArgOperand(0));
  if (name == unsetMark) {
    setTags(&mark, ConstantInt::get(tagTypeOf(&mark), unreadTag));
  } else if (name == readMark && tags) {
    Value* isFirst = builder.CreateICmpEQ(tags, ConstantInt::get(tags->getType(), unreadTag));
    Value* own = tagsFor(builder, mark, isFirst, calls_.text(subjectOf(mark)));
    setTags(&mark, own ? builder.CreateSelect(isFirst, own, tags) : tags);
  } else if (name == usedMark) {
    markUse(builder, tags, builder.getTrue(), subjectOf(mark));
  } else if (name == faultCall.name && tags) {
    // What goes wrong with such a value only matters if it is used, and that is reported.
    mark.setArgOperand(0, builder.CreateAnd(mark.getArgOperand(0), builder.CreateIsNull(tags)));
  }
}

void UnsetValues::visit(Instruction& instruction) {
  if (!mayBeUnset_.contains(&instruction)) return;
  IRBuilder<> builder(&instruction);
  Type* type = instruction.getType();
  if (!markOf(instruction).empty()) return visitMark(cast<CallInst>(instruction));
  if (isOwnBranch(instruction))
    return markUse(builder, tagsOf(instruction.getOperand(0)), builder.getTrue(),
                   "decides a branch");
  if (type->isVoidTy() || type->isAggregateType()) return;
  if (auto* phi = dyn_cast<PHINode>(&instruction)) {
    phis_.push_back(phi);
    setTags(phi, builder.CreatePHI(tagTypeOf(phi), phi->getNumIncomingValues()));
  } else if (any_of(instruction.operands(), [&](const Use& use) { return tagsOf(use); })) {
    setTags(&instruction, resultTags(builder, instruction));
  }
}

void UnsetValues::finish() {
  for (PHINode* phi : phis_)
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      cast<PHINode>(tagsOf(phi))->addIncoming(tagsOrZeros(value), block);
}

}  // namespace weft
