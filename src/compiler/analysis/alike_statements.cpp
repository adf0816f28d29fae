#include "compiler/analysis/alike_statements.h"

#include <llvm/ADT/MapVector.h>

#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// LLVM follows operands no further.
constexpr unsigned deepest = 12;

using Bundle = SmallVector<const Value*, 8>;

int64_t bytesOf(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(accessedType(access));
}

// The operands of neighbouring stores, as far as they are alike.
class Tree {
 public:
  Tree(const BasicBlock& block, const CodeSummary& summary, ArrayRef<const Value*> stores)
      : block_(block), summary_(summary) {
    grow(stores, 0);
  }

  int savedInstructions() const { return saved_; }
  const auto& members() const { return members_; }

 private:
  bool isAlike(const Instruction& first, const Value* value, size_t place) const {
    const auto* other = dyn_cast<Instruction>(value);
    if (!other || other->getParent() != &block_ || other->getOpcode() != first.getOpcode() ||
        other->getType() != first.getType() || (place > 0 && other == &first))
      return false;
    if (isa<LoadInst, StoreInst>(first)) {
      const AccessSummary* start = summary_.accessOf(first);
      const AccessSummary* access = summary_.accessOf(*other);
      return start && access && access->base == start->base &&
             access->offset == start->offset + static_cast<int64_t>(place) * bytesOf(first);
    }
    if (const auto* call = dyn_cast<CallInst>(other))
      return isTriviallyVectorizable(call->getIntrinsicID()) &&
             call->getCalledOperand() == cast<CallInst>(first).getCalledOperand();
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, PHINode>(other);
  }

  void grow(ArrayRef<const Value*> bundle, unsigned depth) {
    if (all_equal(bundle) || all_of(bundle, IsaPred<Constant>)) return;
    const int width = bundle.size();
    const auto* first = dyn_cast<Instruction>(bundle.front());
    if (!first || depth > deepest || !all_of(seq(bundle.size()), [&](size_t place) {
          return isAlike(*first, bundle[place], place);
        })) {
      // The elements are put into a vector one by one.
      saved_ -= width - 1;
      return;
    }
    if (members_.contains(first)) return;
    for (const Value* value : bundle) members_.insert(cast<Instruction>(value));
    saved_ += width - 1;
    if (isa<LoadInst, PHINode>(first)) return;
    for (unsigned index = 0; index < (isa<StoreInst>(first) ? 1 : first->getNumOperands());
         ++index) {
      Bundle operands;
      for (const Value* value : bundle) operands.push_back(cast<User>(value)->getOperand(index));
      grow(operands, depth + 1);
    }
  }

  const BasicBlock& block_;
  const CodeSummary& summary_;
  SmallPtrSet<const Instruction*, 16> members_;
  int saved_ = 0;
};

}  // namespace

PackWidths findAlikeStatements(const BasicBlock& block, const CodeSummary& summary,
                               unsigned registerBytes) {
  // The last store to each offset, for each base and type.
  SmallMapVector<std::pair<uint64_t, Type*>, std::map<int64_t, const Value*>, 4> rows;
  for (const Instruction& instruction : block) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    Type* type = store && store->isSimple() ? store->getValueOperand()->getType() : nullptr;
    if (!type || !(type->isIntegerTy() || type->isFloatingPointTy())) continue;
    if (const AccessSummary* access = summary.accessOf(*store))
      rows[{access->base, type}][access->offset] = store;
  }

  PackWidths widths;
  for (const auto& row : make_second_range(rows)) {
    const Bundle stores(make_second_range(row));
    const size_t most = registerBytes / bytesOf(*cast<Instruction>(stores.front()));
    for (ArrayRef<const Value*> rest = stores; rest.size() > 1;) {
      size_t width = bit_floor(std::clamp<size_t>(most, 1, rest.size()));
      for (; width > 1; width /= 2) {
        const Tree tree(block, summary, rest.take_front(width));
        if (tree.savedInstructions() <= 0) continue;
        for (const Instruction* member : tree.members()) widths[member] = width;
        break;
      }
      rest = rest.drop_front(width);
    }
  }
  return widths;
}

}  // namespace weft
