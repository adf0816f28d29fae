// Decides how a packet carries out a load or a store.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/analysis/shape_analysis.h"
#include "support/cpu_level.h"

namespace weft {

enum class AccessForm {
  oneAddress,   // Every lane has the same.
  runs,         // The lanes of a row lie side by side, or with small gaps.
  likelyRuns,   // They mostly do, which a test finds out.
  swappedRuns,  // They do, but for an index `i ^ k` that exchanges them in pairs.
  columns,      // The lanes of a column lie side by side.
  scattered,
};

// The type that an access moves, in elements.
struct Item {
  Item(llvm::Type* type, const llvm::DataLayout& layout);

  int64_t bytes() const { return count * elementBytes; }

  llvm::Type* type;
  unsigned count;
  int64_t elementBytes;
  bool isPlain;  // Its elements fill their bytes, and suit a vector.
};

AccessForm accessForm(const llvm::Instruction& access, const ShapeAnalysis& shapes, CpuLevel level,
                      bool isFull);

// An index `count ^ key`. The key is uniform; the count is aligned, and goes up by one in a row.
struct Swap {
  llvm::Value* index;
  llvm::Value* count;
  llvm::Value* key;
};

// The swap that alone makes the lanes' addresses differ, by `elementBytes` for each step.
std::optional<Swap> findSwap(llvm::Value* pointer, int64_t elementBytes,
                             const ShapeAnalysis& shapes);

}  // namespace weft
