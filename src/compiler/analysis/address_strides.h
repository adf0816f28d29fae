// Reads the strides of addresses from the expressions of LLVM's ScalarEvolution.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include "compiler/analysis/code_summary.h"

namespace weft {

class AddressStrides {
 public:
  AddressStrides(llvm::Function& function, const llvm::LoopInfo& loops,
                 llvm::ScalarEvolution& evolution);

  AccessSummary of(llvm::Instruction& access);
  // Whether none of the strides of an integer or a pointer is irregular.
  bool isLinear(llvm::Value& value);

 private:
  // A global id stands for its dimension, and a header for its loop.
  using Strides = llvm::SmallMapVector<const llvm::Value*, Stride, 4>;

  struct Form {
    // Adds `other` times `factor`.
    void add(const Form& other, int64_t factor = 1);

    Strides strides;
    uint64_t base = 0;  // A linear hash of all that is not constant, so sums may be regrouped.
    int64_t offset = 0;
  };

  void findDependence(unsigned dimension);
  const llvm::Value* idOf(unsigned dimension) const;
  Form formOf(const llvm::SCEV* expression);
  Form takeApart(const llvm::SCEV* expression);
  Form ofRecurrence(const llvm::SCEVAddRecExpr& recurrence);
  Form ofProduct(const llvm::SCEV& product);
  Strides ofOpaque(llvm::Value& value);

  llvm::Function& function_;
  const llvm::LoopInfo& loops_;
  llvm::ScalarEvolution& evolution_;
  llvm::DenseMap<const llvm::Value*, unsigned>
      dimensions_;  // A bit for each id that it depends on.
  llvm::DenseMap<const llvm::SCEV*, Form> forms_;
};

}  // namespace weft
