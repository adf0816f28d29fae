// The types of OpenCL C, and its element-wise operations as the host computes them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

namespace weft::random {

// Thrown for whatever OpenCL C leaves undefined. A kernel that does it is no use as a test.
struct Undefined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, record };
enum class Space { none, privateMemory, local, global, constant, generic };

// The members of the one struct type. It has padding, and is handled much like a vector.
inline constexpr std::array recordMembers = {Scalar::u8, Scalar::f32, Scalar::i64, Scalar::i16,
                                             Scalar::u32};

struct Type {
  Scalar scalar = Scalar::i32;
  unsigned width = 1;
  Space pointsInto = Space::none;

  bool operator==(const Type&) const = default;

  bool isPointer() const { return pointsInto != Space::none; }
  bool isRecord() const { return scalar == Scalar::record; }
  bool isInteger() const { return scalar < Scalar::f32; }
  bool isFloat() const { return !isInteger() && !isRecord(); }
  bool isSigned() const { return isInteger() && static_cast<int>(scalar) % 2 == 0; }
  unsigned bits() const;
  // Of a scalar or a vector in memory.
  unsigned bytes() const { return bits() / 8 * (width == 3 ? 4 : width); }

  unsigned components() const { return isRecord() ? recordMembers.size() : width; }
  Type component(unsigned i) const { return {isRecord() ? recordMembers[i] : scalar}; }
  Type pointee() const { return {scalar, width}; }
  // The integer type of the same shape and size.
  Type asInteger(bool isSigned) const;

  std::string name() const;
};

inline constexpr Type intType{Scalar::i32}, uintType{Scalar::u32}, sizeType{Scalar::u64};

const char* qualifierOf(Space space);

// One component: an integer extended to 64 bits, or the bits of a double.
using Word = uint64_t;
using Value = std::array<Word, 16>;

Word wordOf(Type type, int64_t integer);
Word wordOfReal(Type type, double real);
double realOf(Word word);
// The bits that a component has in memory, and back.
uint64_t encode(Type type, Word word);
Word decode(Type type, uint64_t bits);

// Whether a floating-point number has a value in an integer type, once it is truncated.
bool fitsIn(Type integer, Word real);
Word convert(Type from, Type to, Word word);
Word convertSaturating(Type to, Word real);

// clang-format off
enum class Op {
  add, subtract, multiply, divide, remainder, bitAnd, bitOr, bitXor, shiftLeft, shiftRight,
  less, lessOrEqual, equal, notEqual,
  min, max, clamp, popcount, clz, ctz, mulHi, addSat, rotate, fabs, floor, sqrt, fma,
  dotUnsigned, dotSigned, dotMixed, exchange, selectIfLess,
};
// clang-format on

constexpr bool isInfix(Op op) { return op <= Op::notEqual; }
constexpr bool isComparison(Op op) { return op >= Op::less && op <= Op::notEqual; }
const char* spellingOf(Op op);

// One component of an operation whose operands all have the type `type`.
Word compute(Op op, Type type, const std::array<Word, 4>& operands);

}  // namespace weft::random
