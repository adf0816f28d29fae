// What one particular work-item holds in each value of a region, worked out on demand.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <variant>

#include "compiler/emit/widen/index_sum.h"

namespace weft {

struct Datum;

// Unknown; shared by the group; an index that comes from the work-item's id; or read from a buffer.
using ItemValue = std::variant<std::monostate, llvm::Value*, IndexSum, const Datum*>;

// A load, with its address as an IndexSum, or an operation on data and shared values.
struct Datum {
  const llvm::Instruction* operation;
  std::vector<ItemValue> operands;
};

class ItemValues {
 public:
  // Shared values are made by `builder`, in a function with the region's parameters. `test` gets
  // the conditions under which the answers hold. Nothing may write to a buffer in the region.
  ItemValues(llvm::Function& region, llvm::IRBuilder<>& builder, GroupTest& test);

  void start(unsigned workItem);
  void enter(const llvm::BasicBlock& block, const llvm::BasicBlock& from);
  // Gives a constant index as a shared value.
  ItemValue whole(llvm::Value& value) { return withConstant(of(value), value.getType()); }
  std::optional<IndexSum> sum(llvm::Value& value) { return asSum(of(value)); }
  // False once it has taken too long.
  bool isUsable() const;

 private:
  using Operands = llvm::ArrayRef<ItemValue>;

  static ItemValue withConstant(const ItemValue& value, llvm::Type* type);
  std::optional<IndexSum> asSum(const ItemValue& value) const;
  ItemValue of(llvm::Value& value);
  ItemValue evaluate(llvm::Instruction& instruction);
  ItemValue ofLoad(llvm::LoadInst& load);
  ItemValue ofSelect(llvm::SelectInst& select);
  ItemValue ofOperation(llvm::Instruction& instruction, Operands operands);
  llvm::Value* share(llvm::Instruction& instruction, llvm::ArrayRef<llvm::Value*> operands);
  ItemValue ofIndices(const llvm::Instruction& instruction, Operands operands);
  ItemValue ofAddress(const llvm::GEPOperator& gep, llvm::ArrayRef<IndexSum> sums) const;
  IndexSum product(const llvm::Instruction& multiply, const IndexSum& a, const IndexSum& b);
  ItemValue ofComparison(const llvm::ICmpInst& compare, Operands operands,
                         llvm::ArrayRef<IndexSum> sums);
  void requireOrder(const IndexSum& low, const IndexSum& high, int64_t gap, const llvm::Type* type,
                    bool isSigned);

  llvm::Function& region_;
  llvm::IRBuilder<>& builder_;
  GroupTest& test_;
  const llvm::DataLayout& layout_;
  // The shared values that are the same on every path, and then all others.
  llvm::DenseMap<const llvm::Value*, llvm::Value*> fixed_;
  llvm::DenseMap<const llvm::Value*, ItemValue> known_;
  std::deque<Datum> data_;
  std::map<std::pair<const llvm::Instruction*, std::vector<llvm::Value*>>, llvm::Value*> copies_;
  llvm::DenseMap<std::tuple<llvm::Value*, llvm::Value*, llvm::Type*>, llvm::Value*> products_;
  unsigned depth_ = 0;
  unsigned steps_ = 0;
};

}  // namespace weft
