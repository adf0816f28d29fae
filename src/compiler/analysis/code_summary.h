// What a kernel's loops, accesses and branches do, whatever the plan.
//
// A stride is the one that most work-items see: it looks through wrapping, clamps and remainders.
// So the summary can guide a choice, but proves nothing.
// Needs: normalised control flow, and item parameters whose ids are not derived yet.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Function.h>

#include <array>

namespace weft {

// How far an address moves for one step of an id or of a loop.
struct Stride {
  enum class Kind {
    constant,
    pitch,      // The same for all steps, but known only at run time, like the length of a row.
    irregular,  // It depends on data, or is not linear.
  };

  Kind kind = Kind::constant;
  int64_t bytes = 0;     // Zero unless it is constant.
  unsigned pitches = 0;  // How many numbers a pitch is the product of: two for a plane of rows.

  bool isConstant() const { return kind == Kind::constant; }
  bool isZero() const { return isConstant() && bytes == 0; }
  bool operator==(const Stride&) const = default;
};

struct LoopSummary {
  enum class Trips { constant, bounded, unknown };

  Trips kind = Trips::unknown;
  unsigned trips = 0;  // Or their bound.
  // Only counters and ids decide when it ends, so neighbours make nearly the same trips.
  bool isCounted = false;
  bool hasGroupFold = false;
};

struct AccessSummary {
  std::array<Stride, 3> alongId;
  llvm::SmallVector<Stride, 2> alongLoop;  // For each loop around it, from the innermost.
  const llvm::BasicBlock* loop = nullptr;  // The header of the innermost.
  // Accesses with the same base lie at constant distances, which their offsets give.
  uint64_t base = 0;
  int64_t offset = 0;
};

struct CodeSummary {
  llvm::DenseMap<const llvm::BasicBlock*, LoopSummary> loops;        // By header.
  llvm::DenseMap<const llvm::Instruction*, AccessSummary> accesses;  // Loads and stores.
  // The odds that a work-item takes the first side of a block's branch, where they are not even.
  llvm::DenseMap<const llvm::BasicBlock*, float> odds;
  uint64_t privateBytes = 0;
  unsigned widestVectorBytes = 0;  // Zero if there is no vector.

  // Null for what is no load or store, and for one that was added since, as deriveIds does.
  const AccessSummary* accessOf(const llvm::Instruction& instruction) const {
    const auto found = accesses.find(&instruction);
    return found == accesses.end() ? nullptr : &found->second;
  }
};

// Covers the functions that the kernel calls, too.
CodeSummary summarize(llvm::Function& kernel);

}  // namespace weft
