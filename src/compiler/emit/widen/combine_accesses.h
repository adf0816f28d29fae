// Where lanes lie far apart but each reads or writes neighbouring elements, as with the fields of a
// struct or a walk along a row, one short vector for each lane beats one gather for each element.
// Needs: normalised control flow.  Leaves: the same.
#pragma once

#include "compiler/analysis/linear_address.h"

namespace weft {

inline constexpr unsigned mostCombined = 4;

// Scalar loads, or stores, of one block that one vector access can stand for.
struct Neighbours {
  struct Member {
    llvm::Instruction* access;
    unsigned place;  // In the vector.
  };

  llvm::SmallVector<Member, mostCombined> members;  // In the block's order.
  unsigned length = 0;
};

std::vector<Neighbours> findNeighbours(llvm::BasicBlock& block, const ShapeAnalysis& shapes);

// Whether unrolling the loop around `access` would give it neighbours.
bool walksAlongRow(llvm::Instruction& access, const ShapeAnalysis& shapes);

// `shapes` describes `function`, and is out of date if one of these returns true.
bool unrollWalks(llvm::Function& function, const ShapeAnalysis& shapes);
bool combineNeighbours(llvm::Function& function, const ShapeAnalysis& shapes);

}  // namespace weft
