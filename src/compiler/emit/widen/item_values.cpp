#include "compiler/emit/widen/item_values.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "compiler/analysis/shape_rules.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// These bound the time to compile, and the use of the stack.
constexpr unsigned mostSteps = 1 << 16;
constexpr unsigned mostDepth = 64;
constexpr size_t mostSharedValues = 96;
// An index mostly lies above a constant that is less than this, and below any other.
constexpr int64_t leastSize = 32;

template <class Kind>
bool is(const ItemValue& value) {
  return std::holds_alternative<Kind>(value);
}

bool suitsSums(const Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

IndexSum number(int64_t value) {
  IndexSum sum;
  sum.constant = value;
  return sum;
}

IndexSum plus(IndexSum sum, const IndexSum& other, int64_t times) {
  sum.add(other, times);
  return sum;
}

}  // namespace

ItemValues::ItemValues(Function& region, IRBuilder<>& builder, GroupTest& test)
    : region_(region), builder_(builder), test_(test), layout_(region.getDataLayout()) {
  const auto isItem = [&](const Argument& parameter, unsigned first, unsigned end) {
    const unsigned start = itemParameter(region, 0)->getArgNo();
    return parameter.getArgNo() >= start + first && parameter.getArgNo() < start + end;
  };
  for (auto [parameter, copy] : zip(region.args(), builder.GetInsertBlock()->getParent()->args()))
    if (!isItem(parameter, globalIdParameter, groupIdParameter) &&
        !isItem(parameter, linearIdParameter, itemParameterCount))
      fixed_[&parameter] = &copy;
}

void ItemValues::start(unsigned workItem) {
  known_.clear();
  data_.clear();
  known_[itemParameter(region_, linearIdParameter)] = number(workItem);
}

// An operand dominates its user, so a value that is worked out late still finds the right operands.
void ItemValues::enter(const BasicBlock& block, const BasicBlock& from) {
  SmallVector<ItemValue, 4> incoming;
  for (const PHINode& phi : block.phis())
    incoming.push_back(of(*phi.getIncomingValueForBlock(&from)));
  for (const Instruction& instruction : block) known_.erase(&instruction);
  for (auto [phi, value] : zip(block.phis(), incoming)) known_[&phi] = std::move(value);
}

bool ItemValues::isUsable() const {
  return steps_ < mostSteps && copies_.size() + products_.size() < mostSharedValues;
}

ItemValue ItemValues::withConstant(const ItemValue& value, Type* type) {
  const auto* index = std::get_if<IndexSum>(&value);
  return index && index->isConstant() ? truncatedInteger(type, index->constant) : value;
}

std::optional<IndexSum> ItemValues::asSum(const ItemValue& value) const {
  if (const auto* index = std::get_if<IndexSum>(&value)) return *index;
  Value* const* shared = std::get_if<Value*>(&value);
  if (!shared || !suitsSums((*shared)->getType())) return std::nullopt;
  return IndexSum::of(**shared, layout_);
}

ItemValue ItemValues::of(Value& value) {
  if (isa<Constant>(value)) return &value;
  if (Value* fixed = fixed_.lookup(&value)) return fixed;
  if (const auto known = known_.find(&value); known != known_.end()) return known->second;
  auto* instruction = dyn_cast<Instruction>(&value);
  if (!instruction || depth_ == mostDepth || !isUsable()) return {};
  ++steps_;
  ++depth_;
  const ItemValue result = evaluate(*instruction);
  --depth_;
  const auto isFixed = [&](const Value* used) {
    return isa<Constant>(used) || fixed_.contains(used);
  };
  if (is<Value*>(result) && all_of(instruction->operands(), isFixed))
    return fixed_[&value] = std::get<Value*>(result);
  return known_[&value] = result;
}

ItemValue ItemValues::evaluate(Instruction& instruction) {
  if (auto* load = dyn_cast<LoadInst>(&instruction)) return ofLoad(*load);
  if (auto* select = dyn_cast<SelectInst>(&instruction))
    if (ItemValue picked = ofSelect(*select); !is<std::monostate>(picked)) return picked;
  if (instruction.mayReadOrWriteMemory() || runsInEachLane(instruction)) return {};
  SmallVector<ItemValue, 3> operands;
  for (Value* operand : instruction.operands())
    if (is<std::monostate>(operands.emplace_back(of(*operand)))) return {};
  return ofOperation(instruction, operands);
}

ItemValue ItemValues::ofLoad(LoadInst& load) {
  Value& pointer = *load.getPointerOperand();
  if (pointer.stripInBoundsConstantOffsets() == itemParameter(region_, launchParameter)) {
    const ItemValue field = of(pointer);
    return is<Value*>(field) ? share(load, std::get<Value*>(field)) : ItemValue();
  }
  if (!is_contained({globalSpace, constantSpace}, load.getPointerAddressSpace())) return {};
  const std::optional<IndexSum> address = sum(pointer);
  return address ? &data_.emplace_back(Datum{&load, {*address}}) : ItemValue();
}

// Only the side that it picks is worked out, so that the other adds no condition.
ItemValue ItemValues::ofSelect(SelectInst& select) {
  const ItemValue condition = whole(*select.getCondition());
  if (!is<Value*>(condition) || select.getCondition()->getType()->isVectorTy()) return {};
  if (const auto* known = dyn_cast<ConstantInt>(std::get<Value*>(condition)))
    return of(*select.getOperand(known->isZero() ? 2 : 1));
  const bool picksFirst = is<IndexSum>(whole(*select.getTrueValue()));
  if (picksFirst == is<IndexSum>(whole(*select.getFalseValue()))) return {};
  test_.requireTruth(*std::get<Value*>(condition), picksFirst);
  return of(*select.getOperand(picksFirst ? 1 : 2));
}

ItemValue ItemValues::ofOperation(Instruction& instruction, Operands operands) {
  const bool hasIndex = any_of(operands, is<IndexSum>);
  const bool hasDatum = any_of(operands, is<const Datum*>);
  if (hasIndex && !hasDatum)
    if (ItemValue index = ofIndices(instruction, operands); !is<std::monostate>(index))
      return index;

  SmallVector<ItemValue, 3> wholes;
  for (auto [operand, original] : zip(operands, instruction.operands()))
    if (is<IndexSum>(wholes.emplace_back(withConstant(operand, original->getType())))) return {};
  if (hasDatum) return &data_.emplace_back(Datum{&instruction, {wholes.begin(), wholes.end()}});

  SmallVector<Value*, 3> shared;
  for (const ItemValue& operand : wholes) shared.push_back(std::get<Value*>(operand));
  Value* result = simplifyInstructionWithOperands(&instruction, shared, layout_);
  if (!result && isSafeToSpeculativelyExecute(&instruction)) result = share(instruction, shared);
  if (!result) return {};
  // A constant stays an index, lest each work-item make shared values of its own from it.
  const bool isIndex = hasIndex && isa<ConstantInt>(result) && suitsSums(result->getType());
  return isIndex ? IndexSum::of(*result, layout_) : ItemValue(result);
}

// The copy runs before the test, where what the original's place promised may not hold.
Value* ItemValues::share(Instruction& instruction, ArrayRef<Value*> operands) {
  Value*& copy = copies_[{&instruction, operands.vec()}];
  if (copy) return copy;
  Instruction* made = builder_.Insert(instruction.clone());
  for (auto [use, operand] : zip(made->operands(), operands)) use.set(operand);
  made->dropPoisonGeneratingAnnotations();
  made->dropUBImplyingAttrsAndMetadata();
  return copy = made;
}

// Unknown where it is not linear, or where the operands are all constant.
ItemValue ItemValues::ofIndices(const Instruction& instruction, Operands operands) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  SmallVector<IndexSum, 3> sums;
  for (const ItemValue& operand : operands.drop_back(call ? 1 : 0)) {
    std::optional<IndexSum> sum = asSum(operand);
    if (!sum) return {};
    sums.push_back(std::move(*sum));
  }
  const Type* type = instruction.getType();
  if (!suitsSums(type) || all_of(sums, std::mem_fn(&IndexSum::isConstant))) return {};
  if (const auto* gep = dyn_cast<GEPOperator>(&instruction)) return ofAddress(*gep, sums);
  if (isa<FreezeInst>(instruction)) return sums[0];
  if (any_of(sums, std::mem_fn(&IndexSum::root))) return {};
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction))
    return ofComparison(*compare, operands, sums);
  if (type->isIntegerTy(1)) return {};

  if (isa<TruncInst>(instruction)) return sums[0];
  if (isa<SExtInst, ZExtInst>(instruction)) {
    requireOrder(sums[0], sums[0], 0, instruction.getOperand(0)->getType(),
                 isa<SExtInst>(instruction));
    return sums[0];
  }
  if (match(&instruction, m_AddLike(m_Value(), m_Value()))) return plus(sums[0], sums[1], 1);
  if (instruction.getOpcode() == Instruction::Sub) return plus(sums[0], sums[1], -1);
  if (instruction.getOpcode() == Instruction::Mul) return product(instruction, sums[0], sums[1]);
  if (match(&instruction, m_Xor(m_Value(), m_AllOnes()))) return plus(number(-1), sums[0], -1);
  if (const APInt* shift = nullptr;
      match(&instruction, m_Shl(m_Value(), m_APInt(shift))) && shift->ult(32))
    return plus({}, sums[0], int64_t{1} << shift->getZExtValue());

  // A clamp leaves the index alone.
  if (match(&instruction, m_Intrinsic<Intrinsic::abs>())) {
    requireOrder({}, sums[0], 0, type, true);
    return sums[0];
  }
  const auto* clamp = dyn_cast<MinMaxIntrinsic>(&instruction);
  if (!clamp || all_of(operands.drop_back(), is<IndexSum>)) return {};
  const unsigned index = is<IndexSum>(operands[0]) ? 0 : 1;
  const unsigned low = ICmpInst::isLT(clamp->getPredicate()) ? index : 1 - index;
  requireOrder(sums[low], sums[1 - low], 0, type, clamp->isSigned());
  return sums[index];
}

ItemValue ItemValues::ofAddress(const GEPOperator& gep, ArrayRef<IndexSum> sums) const {
  IndexSum address = sums[0];
  for (auto step = gep_type_begin(gep); const IndexSum& index : sums.drop_front()) {
    if (StructType* members = step.getStructTypeOrNull()) {
      address.add(number(layout_.getStructLayout(members)->getElementOffset(index.constant)), 1);
    } else if (step.getOperand()->getType()->isIntegerTy(64) || isa<Constant>(step.getOperand())) {
      address.add(index, step.getSequentialElementStride(layout_));
    } else {
      return {};
    }
    ++step;
  }
  return address;
}

IndexSum ItemValues::product(const Instruction& multiply, const IndexSum& a, const IndexSum& b) {
  if (isa<ConstantInt>(multiply.getOperand(1))) return plus({}, a, b.constant);
  IndexSum result = plus({}, number(a.constant), b.constant);
  for (const auto& [scaled, other] : {std::pair(&a, &b), std::pair(&b, &a)})
    for (const IndexSum::Term& term : plus({}, *scaled, other->constant).terms)
      result.add({term.value, term.factor, true});
  Type* type = multiply.getType();
  for (const IndexSum::Term& left : a.terms)
    for (const IndexSum::Term& right : plus({}, b, left.factor).terms) {
      Value*& value = products_[{left.value, right.value, type}];
      if (!value)
        value = builder_.CreateMul(builder_.CreateSExtOrTrunc(left.value, type),
                                   builder_.CreateSExtOrTrunc(right.value, type));
      result.add({value, right.factor, left.isPitch || right.isPitch});
    }
  return result;
}

// An index is taken to lie above a margin, and below a size.
ItemValue ItemValues::ofComparison(const ICmpInst& compare, Operands operands,
                                   ArrayRef<IndexSum> sums) {
  unsigned low = is<IndexSum>(operands[0]) ? 0 : 1;
  if (sums[0].isConstant() || sums[1].isConstant()) {
    const unsigned constant = sums[0].isConstant() ? 0 : 1;
    const bool isMargin = is<IndexSum>(operands[constant]) || sums[constant].constant < leastSize;
    low = isMargin ? constant : 1 - constant;
  } else if (all_of(operands, is<IndexSum>)) {
    return {};
  }
  const auto outcomeFor = [&](unsigned first, unsigned second) {
    return ICmpInst::compare(APInt(8, first), APInt(8, second), compare.getPredicate());
  };
  const bool outcome = outcomeFor(low, 1 - low);
  requireOrder(sums[low], sums[1 - low], outcome != outcomeFor(0, 0),
               compare.getOperand(0)->getType(), !compare.isUnsigned());
  return number(outcome);
}

// Both lie within their type, too, so that they equal their sums.
void ItemValues::requireOrder(const IndexSum& low, const IndexSum& high, int64_t gap,
                              const Type* type, bool isSigned) {
  const unsigned bits = std::min(type->getIntegerBitWidth(), 48U);
  test_.requireOrder(number(isSigned ? minIntN(bits) : 0), low);
  if (&low != &high) test_.requireOrder(low, high, gap);
  test_.requireOrder(high, number(isSigned ? maxIntN(bits) : maxUIntN(bits)));
}

}  // namespace weft
