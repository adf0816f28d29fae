// An index of one particular work-item, as a sum of values that its whole group shares, and the
// test that such sums stay within bounds for every work-item at once.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include <vector>

namespace weft {

// Each value counts as sign-extended to 64 bits, and the arithmetic wraps there. A narrower index
// is the low bits of its sum.
struct IndexSum {
  struct Term {
    llvm::Value* value;
    int64_t factor;
    bool isPitch = false;  // The factor is a row's number, and so differs between work-items.

    bool operator==(const Term&) const = default;
  };

  // Of an integer or a pointer that the group shares.
  static IndexSum of(llvm::Value& shared, const llvm::DataLayout& layout);

  // A term stays when its factor becomes zero, so that all work-items have the same terms.
  void add(const Term& term);
  void add(const IndexSum& other, int64_t times);
  IndexSum minus(const IndexSum& other) const;
  bool isConstant() const { return !root && terms.empty(); }
  // Whether the two differ at most in their factors and constants.
  bool isLike(const IndexSum& other) const;
  // As an i64, without the root.
  llvm::Value* emit(llvm::IRBuilderBase& builder) const;

  bool operator==(const IndexSum&) const = default;

  llvm::Value* root = nullptr;  // For an address: the pointer that the sum counts bytes from.
  llvm::SmallVector<Term, 3> terms;
  int64_t constant = 0;
};

// Conditions on the shared values. Those of neighbouring work-items merge into the strictest one.
class GroupTest {
 public:
  // That `low + gap <= high`, with no wrapping.
  void requireOrder(const IndexSum& low, const IndexSum& high, int64_t gap = 0);
  void requireTruth(llvm::Value& condition, bool outcome) { truths_.insert({&condition, outcome}); }
  // False if it is sure to fail, or too long.
  bool isUsable() const;
  llvm::Value* emit(llvm::IRBuilderBase& builder) const;

 private:
  // No sum is negative whose factors lie between those of these two, and that has their constant.
  struct Range {
    IndexSum least;
    IndexSum most;
  };

  void requireNotNegative(const IndexSum& sum);

  std::vector<Range> ranges_;
  llvm::SmallSetVector<llvm::Value*, 4> wideValues_;  // Which must fit in 32 bits.
  llvm::SmallSetVector<llvm::PointerIntPair<llvm::Value*, 1, bool>, 4> truths_;
  bool isHopeless_ = false;
};

}  // namespace weft
