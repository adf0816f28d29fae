// Compares OpenCL C expressions with values that the host computes, for any type and width.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/rig.h"

namespace weft::test {

// Holds every value of every OpenCL C type exactly.
using Number = long double;
// Rounds to a whole number, in one of the rounding modes.
using Rounding = Number (*)(Number);

struct NumberType {
  std::string name;
  int bits;
  bool isSigned;
  int precision = 0;  // That of a floating-point type, in bits.

  bool isFloat() const { return precision != 0; }
  Number highest() const;
  Number lowest() const;
  // The value with these low bits, and the other way round.
  Number decode(uint64_t pattern) const;
  uint64_t encode(Number value) const;
  // For floating-point types.
  Number round(Number value, Rounding mode) const;
  Number ulp(Number value) const;
};

std::vector<NumberType> integerTypes();
std::vector<NumberType> floatTypes();
std::vector<NumberType> allTypes();
NumberType integerType(int bits, bool isSigned);

struct Expression {
  std::string text;  // In terms of x, y and z.
  NumberType result;
  // One component of the result. Empty where the specification leaves it open.
  std::function<std::optional<Number>(Number x, Number y, Number z)> expected;
  Number ulps = 0;
};

// The suffix of a type with `width` components.
std::string widthSuffix(int width);

// Evaluates all the expressions in one kernel, on edge cases and random values of the type.
void checkExpressions(const Rig& rig, const NumberType& type, int width,
                      const std::vector<Expression>& expressions);

}  // namespace weft::test
