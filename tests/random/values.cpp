#include "random/values.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace weft::random {
namespace {

// Holds every value of every integer type, and every signed product.
using Wide = __int128;

Wide widen(Type type, Word word) {
  return type.isSigned() ? Wide{static_cast<int64_t>(word)} : Wide{word};
}
Wide highest(Type type) { return (Wide{1} << (type.bits() - type.isSigned())) - 1; }
Wide lowest(Type type) { return type.isSigned() ? -highest(type) - 1 : 0; }
Wide product(Wide a, Wide b) { return static_cast<Wide>(static_cast<unsigned __int128>(a) * b); }

Wide checked(Type type, Wide result) {
  if (type.isSigned() && (result < lowest(type) || result > highest(type))) {
    throw Undefined("signed overflow");
  }
  return result;
}

Wide quotient(Type type, Wide a, Wide b) {
  if (b == 0) throw Undefined("division by zero");
  return checked(type, a / b);
}

Wide dotOfBytes(Wide a, Type byteOfA, Wide b, Type byteOfB) {
  Wide sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum +=
        widen(byteOfA, wordOf(byteOfA, a >> shift)) * widen(byteOfB, wordOf(byteOfB, b >> shift));
  return sum;
}

Wide computeInteger(Op op, Type type, Wide a, Wide b, Wide c) {
  const unsigned bits = type.bits();
  const unsigned shift = b & (bits - 1);
  const Wide pattern = encode(type, a);
  switch (op) {
    case Op::add: return checked(type, a + b);
    case Op::subtract: return checked(type, a - b);
    case Op::multiply: return checked(type, product(a, b));
    case Op::divide: return quotient(type, a, b);
    case Op::remainder: return a - quotient(type, a, b) * b;
    case Op::bitAnd: return a & b;
    case Op::bitOr: return a | b;
    case Op::bitXor: return a ^ b;
    case Op::shiftLeft: return checked(type, a << shift);
    case Op::shiftRight: return a >> shift;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::clamp:
      if (b > c) throw Undefined("clamp to an empty range");
      return std::clamp(a, b, c);
    case Op::popcount: return std::popcount(static_cast<uint64_t>(pattern));
    case Op::clz: return bits - std::bit_width(static_cast<uint64_t>(pattern));
    case Op::ctz: return std::min<unsigned>(bits, std::countr_zero(static_cast<uint64_t>(pattern)));
    case Op::mulHi: return product(a, b) >> bits;
    case Op::addSat: return std::clamp(a + b, lowest(type), highest(type));
    case Op::rotate: return pattern << shift | pattern >> (bits - shift);
    case Op::dotUnsigned: return dotOfBytes(a, {Scalar::u8}, b, {Scalar::u8});
    case Op::dotSigned: return dotOfBytes(a, {Scalar::i8}, b, {Scalar::i8});
    case Op::dotMixed: return dotOfBytes(a, {Scalar::i8}, b, {Scalar::u8});
    case Op::exchange: return b;
    default: throw std::logic_error("not an operation on integers");
  }
}

template <typename Real>
Real computeReal(Op op, Real a, Real b, Real c) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::fabs: return std::fabs(a);
    case Op::floor: return std::floor(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::fma: return std::fma(a, b, c);
    default: throw std::logic_error("not an operation on floating-point numbers");
  }
}

bool compare(Op op, Type type, Word a, Word b) {
  const std::partial_ordering order =
      type.isFloat() ? realOf(a) <=> realOf(b) : widen(type, a) <=> widen(type, b);
  switch (op) {
    case Op::less: return std::is_lt(order);
    case Op::lessOrEqual: return std::is_lteq(order);
    case Op::equal: return std::is_eq(order);
    default: return std::is_neq(order);
  }
}

}  // namespace

unsigned Type::bits() const {
  if (isFloat()) return scalar == Scalar::f32 ? 32 : 64;
  return 8 << static_cast<int>(scalar) / 2;
}

Type Type::asInteger(bool isSigned) const {
  return {static_cast<Scalar>(2 * std::countr_zero(bits() / 8) + !isSigned), width};
}

std::string Type::name() const {
  if (isPointer()) return qualifierOf(pointsInto) + pointee().name() + "*";
  constexpr std::array names = {"char", "uchar", "short", "ushort", "int",   "uint",
                                "long", "ulong", "float", "double", "Record"};
  return names[static_cast<int>(scalar)] + (width == 1 ? "" : std::to_string(width));
}

const char* qualifierOf(Space space) {
  constexpr std::array qualifiers = {"", "private ", "local ", "global ", "constant ", ""};
  return qualifiers[static_cast<int>(space)];
}

const char* spellingOf(Op op) {
  // clang-format off
  constexpr std::array spellings = {
      "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>",
      "<", "<=", "==", "!=",
      "min", "max", "clamp", "popcount", "clz", "ctz", "mul_hi", "add_sat", "rotate",
      "fabs", "floor", "sqrt", "fma",
      "dot_4x8packed_uu_uint", "dot_4x8packed_ss_int", "dot_4x8packed_su_int", "xchg", "select"};
  // clang-format on
  return spellings[static_cast<int>(op)];
}

Word wordOf(Type type, int64_t integer) {
  if (type.isFloat()) return wordOfReal(type, static_cast<double>(integer));
  const unsigned unused = 64 - type.bits();
  return type.isSigned() ? integer << unused >> unused
                         : static_cast<Word>(integer) << unused >> unused;
}

Word wordOfReal(Type type, double real) {
  return std::bit_cast<Word>(
      type.scalar == Scalar::f32 ? static_cast<double>(static_cast<float>(real)) : real);
}

double realOf(Word word) { return std::bit_cast<double>(word); }

uint64_t encode(Type type, Word word) {
  if (type.scalar == Scalar::f32) return std::bit_cast<uint32_t>(static_cast<float>(realOf(word)));
  return wordOf(type.asInteger(false), word);
}

Word decode(Type type, uint64_t bits) {
  if (type.scalar == Scalar::f32)
    return wordOfReal(type, std::bit_cast<float>(static_cast<uint32_t>(bits)));
  return type.isFloat() ? bits : wordOf(type, bits);
}

bool fitsIn(Type integer, Word real) {
  const double whole = std::trunc(realOf(real));
  return whole >= static_cast<double>(lowest(integer)) &&
         whole < static_cast<double>(highest(integer) + 1);
}

Word convert(Type from, Type to, Word word) {
  if (from.isInteger()) {
    if (to.isInteger()) return wordOf(to, word);
    // Going through double would round twice.
    const Wide integer = widen(from, word);
    return wordOfReal(
        to, to.scalar == Scalar::f32 ? static_cast<float>(integer) : static_cast<double>(integer));
  }
  if (to.isFloat()) return wordOfReal(to, realOf(word));
  if (!fitsIn(to, word)) throw Undefined("conversion out of range");
  return static_cast<Wide>(realOf(word));
}

Word convertSaturating(Type to, Word real) {
  if (std::isnan(realOf(real))) return 0;
  return std::clamp(static_cast<Wide>(std::clamp(realOf(real), -0x1p100, 0x1p100)), lowest(to),
                    highest(to));
}

Word compute(Op op, Type type, const std::array<Word, 4>& operands) {
  const auto [a, b, c, d] = operands;
  if (op == Op::selectIfLess) return compare(Op::less, type, c, d) ? b : a;
  if (isComparison(op)) {
    const Word truth = type.width == 1 ? 1 : ~Word{0};
    return compare(op, type, a, b) ? truth : 0;
  }
  if (type.isInteger()) {
    return wordOf(type, computeInteger(op, type, widen(type, a), widen(type, b), widen(type, c)));
  }
  return wordOfReal(type, type.scalar == Scalar::f32
                              ? computeReal<float>(op, realOf(a), realOf(b), realOf(c))
                              : computeReal<double>(op, realOf(a), realOf(b), realOf(c)));
}

}  // namespace weft::random
