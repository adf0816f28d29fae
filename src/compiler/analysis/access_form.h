// Decides how a packet carries out a load or a store.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/analysis/linear_address.h"
#include "support/cpu_level.h"

namespace weft {

enum class AccessForm {
  oneAddress,   // Every lane has the same.
  runs,         // The lanes of a row lie side by side, or with small gaps.
  likelyRuns,   // They mostly do, which a test finds out.
  swappedRuns,  // They do, but for an index `i ^ k` that exchanges them in pairs.
  columns,      // The lanes of a column lie side by side.
  pattern,      // They lie at constant distances, in a few spans of a register's length.
  chunks,       // What they load fills a few stretches of memory, if every lane is active.
  table,        // All that the lanes can load fits in a few registers.
  windows,      // What they load mostly lies in two, which a test finds out.
  scattered,
};

// Tables and windows serve this many lanes at a time, with the permutations of AVX-512.
inline constexpr unsigned permutedLanes = 16;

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

struct Table {
  LinearAddress start;  // Uniform.
  LinearAddress place;  // Of a lane's item, from the start. It has no root.
  unsigned bytes = 0;
  bool mayEndEarly = false;  // It lies in a buffer, which may be shorter than its indices allow.
  bool mayStraddle = false;  // An item of at most a word may lie in two.

  // For each register of lanes.
  unsigned permutations(const Item& item) const;
};

// The small array that a load picks from.
std::optional<Table> findTable(const llvm::Instruction& load, const ShapeAnalysis& shapes);

}  // namespace weft
