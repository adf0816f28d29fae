#include "random/indices.h"

#include <algorithm>
#include <bit>

#include "random/expressions.h"

namespace weft::random {
namespace {

// Beyond this, one more step could overflow an int.
constexpr int64_t largest = 1 << 20;

Ranged workItemInteger(const Scope& scope, Type type, bool uniform) {
  const Launch& launch = scope.draft.kernel.launch;
  const unsigned d = scope.dice.below(launch.dimensions);
  if (scope.draft.seesGroup && scope.dice.chance(75)) {
    if (uniform)
      return {converted(query(Query::groupId, d), type), 0,
              static_cast<int64_t>((launch.global[d] - 1) / (*launch.local)[d])};
    if (scope.dice.chance(50))
      return {localLinearId(scope, type), 0, static_cast<int64_t>(volumeOf(*launch.local)) - 1};
    return {converted(query(Query::localId, d), type), 0,
            static_cast<int64_t>((*launch.local)[d]) - 1};
  }
  const auto size = static_cast<int64_t>(launch.global[d]);
  const auto offset = static_cast<int64_t>(launch.offset[d]);
  if (uniform || offset > largest)
    return {converted(query(Query::globalSize, d), type), size, size};
  return {converted(query(Query::globalId, d), type), offset, offset + size - 1};
}

Ranged simpleInteger(const Scope& scope, Type type, bool uniform) {
  const bool takesEither = !uniform && scope.dice.chance(40);
  const auto symbol = scope.find([&](const Symbol& candidate) {
    return candidate.role == Symbol::Role::index && (candidate.uniform == uniform || takesEither);
  });
  const int roll = scope.dice.below(100);
  if (symbol && roll < 65) return {converted(scope.read(*symbol), type), 0, symbol->bound - 1};
  if (roll < 80) return workItemInteger(scope, type, uniform);
  if (roll < 92) {
    const int64_t mask = scope.dice.pick({1, 3, 7, 63});
    return {apply(Op::bitAnd, expression(scope, type, uniform, 0), mask), 0, mask};
  }
  const int64_t value = scope.dice.below(10);
  return {scope.known(type, value), value, value};
}

// The forms that need an operand that is not negative.
Ranged reshaped(const Scope& scope, const Ranged& a) {
  Dice& dice = scope.dice;
  const Type type = a.value.type;
  const int64_t k = dice.pick({1, 2, 3, 4, 5, 7, 8, 12, 16, 20, 32, 37});
  const auto with = [&](Op op, int64_t b) { return apply(op, {a.value, scope.known(type, b)}); };
  switch (dice.below(7)) {
    case 0: return {with(Op::divide, k), a.low / k, a.high / k};
    case 1: return {with(Op::remainder, k), 0, k - 1};
    case 2: return {with(dice.pick({Op::bitXor, Op::bitOr}), k), 0, a.high + k};
    case 3: return {with(Op::bitAnd, dice.pick({k, ~k})), 0, a.high};
    case 4: return {with(Op::shiftRight, k % 4), a.low >> k % 4, a.high >> k % 4};
    case 5: return {with(Op::shiftLeft, k % 3), a.low << k % 3, a.high << k % 3};
    default: {
      // A narrow type wraps in the middle of a packet.
      const bool isSigned = dice.chance(40);
      const Expression narrow = converted(with(Op::add, (isSigned ? 128 : 256) - k),
                                          {isSigned ? Scalar::i8 : Scalar::u8});
      return {converted(narrow, type), isSigned ? -128 : 0, isSigned ? 127 : 255};
    }
  }
}

Expression linearId(const Scope& scope, Type type, Query position, Query size) {
  const unsigned dimensions = scope.draft.kernel.launch.dimensions;
  Expression id = converted(query(position, dimensions - 1), type);
  for (unsigned d = dimensions - 1; d-- > 0;) {
    id = apply(Op::multiply, {id, converted(query(size, d), type)});
    id = apply(Op::add, {id, converted(query(position, d), type)});
  }
  return id;
}

}  // namespace

Ranged rangedInteger(const Scope& scope, Type type, bool uniform, int depth) {
  if (depth == 0) return simpleInteger(scope, type, uniform);
  Dice& dice = scope.dice;
  Ranged a = rangedInteger(scope, dice.chance(80) ? type : dice.indexType(), uniform, depth - 1);
  if (a.value.type != type) {
    // A uint that has wrapped does not stay near zero when it is widened.
    if (a.low < 0) a.value = converted(a.value, a.value.type.asInteger(true));
    a.value = converted(a.value, type);
  }
  if (a.high > largest || a.low < -largest) return a;

  const int64_t k = dice.between(1, 9);
  switch (dice.below(8)) {
    case 0:
    case 1: {
      const Ranged b = rangedInteger(scope, type, uniform || dice.chance(60), depth - 1);
      return {apply(Op::add, {a.value, b.value}), a.low + b.low, a.high + b.high};
    }
    case 2: {
      const int64_t stride = dice.pick({2, 2, 3, 4, 5, 8, 17});
      return {apply(Op::multiply, {a.value, scope.known(type, stride)}), a.low * stride,
              a.high * stride};
    }
    case 3: return {apply(Op::subtract, {a.value, scope.known(type, k)}), a.low - k, a.high - k};
    case 4: return {apply(Op::subtract, {scope.known(type, a.high), a.value}), 0, a.high - a.low};
    default: return a.low < 0 ? a : reshaped(scope, a);
  }
}

Expression fitted(const Scope& scope, const Ranged& integer, int64_t length) {
  if (integer.isWithin(length)) return integer.value;
  const Expression& value = integer.value;
  const Type type = value.type;
  const bool mayBeNegative = integer.low < 0 && type.isSigned();
  const int64_t fold = 2 * (length - 1);
  if (type.isSigned() && -fold <= integer.low && integer.high <= fold && scope.dice.chance(50)) {
    // Mirrored at both ends.
    const Expression size = apply(Op::max, {value, apply(Op::subtract, {literal(type, 0), value})});
    return apply(Op::min, {size, apply(Op::subtract, {scope.known(type, fold), size})});
  }
  switch (scope.dice.below(4)) {
    case 0:
      return apply(Op::bitAnd, value,
                   static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(length))) - 1);
    case 1:
      if (!mayBeNegative) return apply(Op::min, {value, scope.known(type, length - 1)});
      return apply(Op::clamp, {value, literal(type, 0), scope.known(type, length - 1)});
    default: {
      const Type wrapped = mayBeNegative ? type.asInteger(false) : type;
      return converted(
          apply(Op::remainder, {converted(value, wrapped), scope.known(wrapped, length)}), type);
    }
  }
}

Expression indexBelow(const Scope& scope, int64_t length, bool uniform) {
  Dice& dice = scope.dice;
  if (length == 1 || dice.chance(8)) return literal(intType, dice.below(length));
  const Ranged integer =
      rangedInteger(scope, dice.indexType(), uniform, dice.pick({0, 0, 1, 1, 2}));
  return fitted(scope, integer, length);
}

Ranged permuted(const Scope& scope, const Expression& id, int64_t count) {
  Dice& dice = scope.dice;
  const auto with = [&](Op op, const Expression& a, int64_t b) {
    return apply(op, {a, scope.known(id.type, b)});
  };
  const int64_t k = dice.pick({1, 2, 3, 4, 7, 8, 16, 21});
  switch (dice.below(10)) {
    case 0: return {apply(Op::subtract, {scope.known(id.type, count - 1), id}), 0, count - 1};
    case 1: return {with(Op::bitXor, id, k), 0, count - 1 + k};
    case 2: return {with(Op::remainder, with(Op::add, id, k), count), 0, count - 1};
    case 3: {
      const int64_t rows = (count + k - 1) / k;
      const Expression column = with(Op::multiply, with(Op::remainder, id, k), rows);
      return {apply(Op::add, {column, with(Op::divide, id, k)}), 0, rows * k - 1};
    }
    case 4: return {with(Op::add, id, k), k, count - 1 + k};
    default: return {id, 0, count - 1};
  }
}

Expression localLinearId(const Scope& scope, Type type) {
  if (scope.dice.chance(20)) return converted(query(Query::localLinearId), type);
  return linearId(scope, type, Query::localId, Query::localSize);
}

Expression groupLinearId(const Scope& scope, Type type) {
  return linearId(scope, type, Query::groupId, Query::groupCount);
}

Expression groupVolume(const Scope& scope, Type type) {
  Expression volume = query(Query::localSize, 0);
  for (unsigned d = 1; d < scope.draft.kernel.launch.dimensions; ++d) {
    volume = apply(Op::multiply, {volume, query(Query::localSize, d)});
  }
  return converted(volume, type);
}

int64_t largestGroup(const Scope& scope) { return volumeOf(*scope.draft.kernel.launch.local); }

int64_t groupCount(const Scope& scope) { return volumeOf(scope.draft.kernel.launch.groups()); }

}  // namespace weft::random
