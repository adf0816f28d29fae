// What can be proven about an instruction's shape from the shapes of its operands.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/shape_analysis.h"

namespace weft {

// For any instruction but a phi.
Shape provenShape(const llvm::Instruction& instruction, const ShapeAnalysis& shapes);

// Whether every lane has to carry it out, even with the same operands as the others.
bool runsInEachLane(const llvm::Instruction& instruction);

// If index `index` of `gep` extends a 32-bit value, and the small buffers keep that value so far
// from wrapping that sign extension serves for all lanes, active or not: that value.
llvm::Value* narrowIndex(const llvm::GEPOperator& gep, const llvm::Value* index,
                         const ShapeAnalysis& shapes);

// Records that a load brings back a value that had this shape when it was stored.
void markShape(llvm::LoadInst& load, const Shape& shape);

}  // namespace weft
