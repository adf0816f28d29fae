// Finds bounds for a floating-point value from the way that it is computed.
#pragma once

#include <llvm/IR/Value.h>

#include <limits>

namespace weft {

// Holds for every element of a vector.
struct FloatRange {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool mayBeNan = true;
};

FloatRange rangeOf(const llvm::Value& value);

}  // namespace weft
