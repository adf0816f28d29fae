#include "compiler/emit/widen/index_sum.h"

namespace weft {

using namespace llvm;

namespace {

constexpr size_t mostConditions = 32;

int64_t multiplyAdd(uint64_t a, uint64_t b, uint64_t total) { return a * b + total; }

// With values of 32 bits, such a sum cannot wrap.
bool isSmall(const IndexSum& sum) {
  return !sum.root && sum.terms.size() <= 16 && isInt<60>(sum.constant) &&
         all_of(sum.terms, [](const IndexSum::Term& term) { return isInt<24>(term.factor); });
}

// For any values of 32 bits.
int64_t leastOf(const IndexSum& sum) {
  int64_t least = sum.constant;
  for (const IndexSum::Term& term : sum.terms)
    least += term.factor * (term.factor > 0 ? INT32_MIN : INT32_MAX);
  return least;
}

Value* emitTerm(IRBuilderBase& builder, Value* value, int64_t factor) {
  value = builder.CreateSExt(value, builder.getInt64Ty());
  return factor == 1 ? value : builder.CreateMul(value, builder.getInt64(factor));
}

}  // namespace

IndexSum IndexSum::of(Value& shared, const DataLayout& layout) {
  IndexSum sum;
  if (shared.getType()->isPointerTy()) {
    APInt offset(64, 0);
    sum.root = shared.stripAndAccumulateConstantOffsets(layout, offset, true);
    sum.constant = offset.getSExtValue();
  } else if (const auto* number = dyn_cast<ConstantInt>(&shared)) {
    sum.constant = number->getSExtValue();
  } else {
    sum.terms.push_back({&shared, 1});
  }
  return sum;
}

void IndexSum::add(const Term& term) {
  auto* own = find_if(terms, [&](const Term& other) { return other.value == term.value; });
  if (own == terms.end()) return terms.push_back(term);
  own->factor = multiplyAdd(term.factor, 1, own->factor);
  own->isPitch |= term.isPitch;
}

void IndexSum::add(const IndexSum& other, int64_t times) {
  for (const Term& term : other.terms)
    add({term.value, multiplyAdd(term.factor, times, 0), term.isPitch});
  constant = multiplyAdd(other.constant, times, constant);
}

IndexSum IndexSum::minus(const IndexSum& other) const {
  IndexSum difference = *this;
  difference.add(other, -1);
  return difference;
}

bool IndexSum::isLike(const IndexSum& other) const {
  return root == other.root &&
         std::ranges::equal(terms, other.terms, {}, &Term::value, &Term::value);
}

Value* IndexSum::emit(IRBuilderBase& builder) const {
  Value* total = builder.getInt64(constant);
  for (const Term& term : terms)
    if (term.factor != 0)
      total = builder.CreateAdd(emitTerm(builder, term.value, term.factor), total);
  return total;
}

void GroupTest::requireOrder(const IndexSum& low, const IndexSum& high, int64_t gap) {
  isHopeless_ |= !isSmall(low) || !isSmall(high);
  if (!isUsable()) return;
  IndexSum difference = high.minus(low);
  difference.constant -= gap;
  requireNotNegative(difference);
}

void GroupTest::requireNotNegative(const IndexSum& sum) {
  for (const IndexSum::Term& term : sum.terms)
    if (term.value->getType()->getIntegerBitWidth() > 32) wideValues_.insert(term.value);
  if (leastOf(sum) >= 0) return;
  isHopeless_ |= sum.isConstant();
  const auto isAlike = [](const IndexSum::Term& a, const IndexSum::Term& b) {
    return a.value == b.value && a.isPitch == b.isPitch && (a.isPitch || a.factor == b.factor);
  };
  const auto range = find_if(ranges_, [&](const Range& known) {
    return std::ranges::equal(known.least.terms, sum.terms, isAlike);
  });
  if (range == ranges_.end()) return ranges_.push_back({sum, sum});
  range->least.constant = range->most.constant = std::min(range->least.constant, sum.constant);
  for (auto [least, most, term] : zip(range->least.terms, range->most.terms, sum.terms)) {
    least.factor = std::min(least.factor, term.factor);
    most.factor = std::max(most.factor, term.factor);
  }
}

bool GroupTest::isUsable() const {
  return !isHopeless_ && ranges_.size() + wideValues_.size() + truths_.size() <= mostConditions;
}

// A value that no work-item goes on to use may be poison, which must not spoil the other
// conditions.
Value* GroupTest::emit(IRBuilderBase& builder) const {
  Value* signs = builder.getInt64(0);
  for (const Range& range : ranges_) {
    Value* total = builder.getInt64(range.least.constant);
    for (const auto [least, most] : zip(range.least.terms, range.most.terms)) {
      Value* part = emitTerm(builder, least.value, least.factor);
      if (most.factor != least.factor)
        part = builder.CreateBinaryIntrinsic(Intrinsic::smin, part,
                                             emitTerm(builder, most.value, most.factor));
      total = builder.CreateAdd(part, total);
    }
    signs = builder.CreateOr(builder.CreateFreeze(total), signs);
  }
  SmallVector<Value*> conditions = {builder.CreateIsNotNeg(signs)};
  for (Value* value : wideValues_) {
    Value* narrow = builder.CreateTrunc(value, builder.getInt32Ty());
    conditions.push_back(builder.CreateICmpEQ(builder.CreateSExt(narrow, value->getType()), value));
  }
  for (const auto [condition, outcome] : truths_)
    conditions.push_back(outcome ? condition : builder.CreateNot(condition));
  for (Value*& condition : conditions) condition = builder.CreateFreeze(condition);
  return builder.CreateAnd(conditions);
}

}  // namespace weft
