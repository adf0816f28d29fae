// The maths built-ins, each with its true value in long double and the specification's bounds.
#pragma once

#include <span>

namespace weft::test {

// The variables that a built-in's expression may read.
struct MathArguments {
  long double x, y, z;
  int n;
};

struct MathFunction {
  // It may use `other`, of the type under test, and the int `i`, for second results.
  const char* expression;
  long double (*reference)(const MathArguments&);
  // In ulp. A bound of 0.5 asks for the exact or the correctly rounded value.
  float bound;
  float halfBound;
};

std::span<const MathFunction> mathFunctions();

}  // namespace weft::test
