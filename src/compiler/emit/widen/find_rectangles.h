// Gathers the elements that a region stages into rectangles, which can be copied row by row.
#pragma once

#include "compiler/emit/widen/trace_staging.h"

namespace weft {

using Addresses = llvm::SmallVector<IndexSum, 2>;

// Elements of one recipe, whose addresses each take even steps along a row and from row to row.
struct Rectangle {
  const StagedElement* first;
  unsigned columns = 1;
  unsigned rows = 1;
  Addresses strides{};  // Constants.
  Addresses pitches{};
};

// Each is one row high.
std::vector<Rectangle> findRows(const Staging& staging);

// Finds none if it would take many.
std::vector<Rectangle> findRectangles(const Staging& staging);

}  // namespace weft
