// An address as a root pointer plus a sum of scaled integers.
//
// Within a small object an offset is fixed by its low 32 bits, so the sum may look through
// extensions and wrapping arithmetic that a proof about all 64 bits could not.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>

#include <optional>

#include "compiler/analysis/shape_analysis.h"

namespace weft {

struct LinearAddress {
  llvm::Value* root = nullptr;
  llvm::SmallMapVector<llvm::Value*, int64_t, 4> terms;  // Each with its factor, in bytes.
  int64_t constant = 0;
  // Divides every factor. The sum is right modulo unit * 2^32.
  int64_t unit = 8;

  // The bytes from `other` to this, where that is constant.
  std::optional<int32_t> distanceFrom(const LinearAddress& other) const;
  // The bytes that it moves in each iteration, where that is constant.
  std::optional<int32_t> stepIn(const llvm::Loop& loop) const;
};

// Whether the result of `gep` lies in an object of less than smallIndexLimit bytes, or just
// outside.
bool isInSmallObject(const llvm::GEPOperator& gep, bool hasSmallBuffers);

// `pointer` must be one that is accessed. Takes nothing apart for which `staysWhole` holds.
LinearAddress linearAddress(llvm::Value* pointer, bool hasSmallBuffers,
                            llvm::function_ref<bool(const llvm::Value*)> staysWhole = nullptr);

// Takes apart only what differs between lanes.
LinearAddress varyingPart(llvm::Value* pointer, const ShapeAnalysis& shapes);

}  // namespace weft
