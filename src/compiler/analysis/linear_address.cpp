#include "compiler/analysis/linear_address.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

#include "compiler/ir/address_space.h"
#include "compiler/ir/buffer_attributes.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool hasLowWord(const Value* value) {
  return value->getType()->isIntegerTy(32) || value->getType()->isIntegerTy(64);
}

void addWrapping(int64_t& total, uint64_t more) { total = static_cast<uint64_t>(total) + more; }

void addTerm(LinearAddress& sum, Value* value, uint64_t factor,
             function_ref<bool(const Value*)> staysWhole, unsigned depth = 0) {
  constexpr unsigned depthLimit = 8;
  const auto add = [&](Value* part, uint64_t times) {
    addTerm(sum, part, factor * times, staysWhole, depth + 1);
  };
  const APInt* number = nullptr;
  if (match(value, m_APInt(number)))
    return addWrapping(sum.constant, factor * number->sextOrTrunc(64).getSExtValue());

  Value* left = nullptr;
  Value* right = nullptr;
  if (depth < depthLimit && hasLowWord(value) && !(staysWhole && staysWhole(value))) {
    if (match(value, m_CombineOr(m_ZExtOrSExt(m_Value(left)), m_Trunc(m_Value(left)))) &&
        hasLowWord(left))
      return add(left, 1);
    if (match(value, m_Mul(m_Value(left), m_APInt(number))))
      return add(left, number->getSExtValue());
    if (match(value, m_Shl(m_Value(left), m_APInt(number))) && number->ult(32))
      return add(left, uint64_t{1} << number->getZExtValue());
    const bool isDifference = match(value, m_Sub(m_Value(left), m_Value(right)));
    if (isDifference || match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      add(left, 1);
      add(right, isDifference ? -1 : 1);
      return;
    }
  }
  addWrapping(sum.terms[value], factor);
}

bool liesInSmallObjects(const Value& pointer, bool hasSmallBuffers) {
  return hasSmallBuffers || is_contained({privateSpace, localSpace, laneSpace},
                                         pointer.getType()->getPointerAddressSpace());
}

bool isSurelyInside(const Value& pointer) {
  if (const auto* gep = dyn_cast<GEPOperator>(&pointer)) return gep->isInBounds();
  return isa<AllocaInst, GlobalVariable>(pointer) ||
         bufferWith(bufferAttribute, &pointer) == &pointer;
}

// Whether it serves only to reach memory at a small constant distance.
bool isAccessedNearby(const GEPOperator& gep, int64_t distance = 0) {
  return std::abs(distance) < (1 << 16) &&
         all_of(
             gep.users(),
             [&](const User* user) {
               const auto* next = dyn_cast<GetElementPtrInst>(user);
               if (!next)
                 return isa<LoadInst>(user) ||
                        (isa<StoreInst>(user) && user->getOperand(0) != &gep);
               APInt offset(64, 0);
               return next->accumulateConstantOffset(next->getDataLayout(), offset) &&
                      offset.isSignedIntN(32) &&
                      isAccessedNearby(*cast<GEPOperator>(next), distance + offset.getSExtValue());
             });
}

// The furthest pointer that an accessed address comes from and that is sure to lie in the same
// object. InstCombine cuts `p[a + b]` in two, and `p + a` may then lie anywhere.
const Value* rootOf(const Value* pointer, bool hasSmallBuffers,
                    function_ref<bool(const Value*)> staysWhole) {
  const Value* root = pointer;
  bool isInside = true;
  while (const auto* step = dyn_cast<GetElementPtrInst>(pointer)) {
    if (!liesInSmallObjects(*step, hasSmallBuffers) || (isInside && staysWhole && staysWhole(step)))
      break;
    pointer = step->getPointerOperand();
    isInside = step->isInBounds() || isSurelyInside(*pointer);
    if (isInside) root = pointer;
  }
  return root;
}

// What an iteration adds to an integer or a pointer.
std::optional<int64_t> stepOf(Value* value, const Loop& loop) {
  if (loop.isLoopInvariant(value)) return 0;
  const auto* phi = dyn_cast<PHINode>(value);
  if (!phi || phi->getParent() != loop.getHeader()) return std::nullopt;
  Value* next = phi->getIncomingValueForBlock(loop.getLoopLatch());
  LinearAddress sum;
  if (phi->getType()->isPointerTy()) {
    sum = linearAddress(next, true);
    return sum.root == phi && sum.terms.empty() ? std::optional(sum.constant) : std::nullopt;
  }
  addTerm(sum, next, 1, nullptr);
  const bool isCount = hasLowWord(phi) && sum.terms.size() == 1 && sum.terms.lookup(value) == 1;
  return isCount ? std::optional(sum.constant) : std::nullopt;
}

}  // namespace

std::optional<int32_t> LinearAddress::distanceFrom(const LinearAddress& other) const {
  const auto isShared = [&](const auto& term) {
    return other.terms.lookup(term.first) == term.second;
  };
  if (root != other.root || terms.size() != other.terms.size() || !all_of(terms, isShared))
    return std::nullopt;
  return static_cast<uint32_t>(constant) - static_cast<uint32_t>(other.constant);
}

std::optional<int32_t> LinearAddress::stepIn(const Loop& loop) const {
  std::optional<int64_t> total = stepOf(root, loop);
  for (const auto& [term, factor] : terms) {
    const std::optional<int64_t> step = stepOf(term, loop);
    if (!total || !step) return std::nullopt;
    addWrapping(*total, static_cast<uint64_t>(*step) * factor);
  }
  return total;
}

bool isInSmallObject(const GEPOperator& gep, bool hasSmallBuffers) {
  return liesInSmallObjects(gep, hasSmallBuffers) &&
         (gep.isInBounds() || (isSurelyInside(*gep.getPointerOperand()) && isAccessedNearby(gep)));
}

LinearAddress linearAddress(Value* pointer, bool hasSmallBuffers,
                            function_ref<bool(const Value*)> staysWhole) {
  LinearAddress sum{pointer};
  for (const Value* root = rootOf(pointer, hasSmallBuffers, staysWhole); sum.root != root;) {
    auto* address = cast<GetElementPtrInst>(sum.root);
    const auto& gep = *cast<GEPOperator>(address);
    const DataLayout& layout = address->getDataLayout();
    for (auto step = gep_type_begin(gep); step != gep_type_end(gep); ++step) {
      if (StructType* members = step.getStructTypeOrNull()) {
        const unsigned member = cast<ConstantInt>(step.getOperand())->getZExtValue();
        addWrapping(sum.constant, layout.getStructLayout(members)->getElementOffset(member));
        continue;
      }
      const int64_t stride = step.getSequentialElementStride(layout);
      if (!isa<ConstantInt>(step.getOperand())) sum.unit = std::gcd(sum.unit, stride);
      addTerm(sum, step.getOperand(), stride, staysWhole);
    }
    sum.root = address->getPointerOperand();
  }
  sum.terms.remove_if([](const auto& term) { return term.second == 0; });
  return sum;
}

LinearAddress varyingPart(Value* pointer, const ShapeAnalysis& shapes) {
  return linearAddress(pointer, shapes.options().hasSmallBuffers,
                       [&](const Value* value) { return shapes.of(value).isUniform(); });
}

}  // namespace weft
