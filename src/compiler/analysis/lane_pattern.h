// Finds addresses whose lanes lie at constant distances from each other, though at no one stride,
// as with `(i & 1) * 256 + i / 2` for a local id `i`.
#pragma once

#include <optional>

#include "compiler/analysis/shape_analysis.h"

namespace weft {

using LaneOffsets = llvm::SmallVector<int64_t, 16>;

// Each active lane's bytes from a uniform address, which is mostly aligned. The least is below
// `spanBytes`.
std::optional<LaneOffsets> findLanePattern(llvm::Value* pointer, const ShapeAnalysis& shapes);

inline constexpr int64_t spanBytes = 64;

// The multiples of `spanBytes` at which those spans start that hold a lane's offset.
LaneOffsets spansOf(llvm::ArrayRef<int64_t> offsets);

// The lanes' items, as stretches of memory that they fill without a gap. Items may overlap.
struct Chunks {
  LaneOffsets offsets;  // Of each lane.
  LaneOffsets starts;   // Of each chunk, in ascending order. Their number is a power of two.
  int64_t bytes;        // Of every chunk.
};

// Nothing unless a chunk serves two lanes or more.
std::optional<Chunks> findChunks(llvm::Value* pointer, int64_t itemBytes, int64_t elementBytes,
                                 const ShapeAnalysis& shapes);

}  // namespace weft
