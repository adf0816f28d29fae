// Generates loads whose lanes lie close together but at no stride, so that permutations may serve.
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

// A volatile variable on the way must not change what is read.
Expression throughVariable(Scope& scope, Block& block, const Expression& value) {
  const Symbol symbol = scope.nested(false).declare(Symbol::Role::value, value.type, false);
  scope.draft.kernel.variables[symbol.variable].isVolatile = true;
  block.push_back(assign(scope.read(symbol), value));
  return scope.read(symbol);
}

Ranged nearIndex(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Symbol column = scope.draft.items.coordinates.back();
  Expression id = converted(scope.read(column), intType);
  if (dice.chance(20)) id = throughVariable(scope, block, id);
  const auto with = [&](Op op, const Expression& a, int64_t b) { return apply(op, a, b); };
  switch (dice.below(4)) {
    case 0: {
      // A scaled row, forwards or backwards. The steeper ones just fit in two registers, or not.
      const int64_t times = dice.between(1, 23);
      const int64_t parts = dice.pick({3, 5, 7});
      const int64_t high = column.bound * times / parts;
      const Expression place = with(Op::divide, with(Op::multiply, id, times), parts);
      return {dice.chance(80) ? place : apply(Op::subtract, {literal(intType, high), place}), 0,
              high};
    }
    case 1: {
      // A tile's rows, which may overlap.
      const int64_t width = dice.pick({15, 17, 18, 21, 34});
      const int64_t pitch = dice.pick({0, 5, 40, 70});
      const Expression first =
          apply(Op::multiply, {with(Op::divide, id, width), scope.hidden(intType, pitch)});
      return {apply(Op::add, {first, with(Op::remainder, id, width)}), 0,
              (column.bound - 1) / width * pitch + width - 1};
    }
    case 2: return {with(Op::shiftRight, with(Op::multiply, id, 3), 1), 0, 3 * column.bound / 2};
    default: {
      // A table that may be shorter than its index's bits allow.
      const int64_t mask = dice.pick({7, 31, 63, 255});
      const int64_t high = dice.chance(50) ? mask : dice.below(mask);
      const Expression bits = with(Op::bitAnd, expression(scope, uintType, false, 1), mask);
      return {apply(Op::min, {bits, scope.hidden(uintType, high)}), 0, high};
    }
  }
}

// Observes one to four elements of a new table.
void addLoad(const Scope& scope, Block& block, const Ranged& index, unsigned width) {
  const auto scalar =
      scope.dice.pick({Scalar::u8, Scalar::u8, Scalar::i16, Scalar::f32, Scalar::u64});
  Scope inner = scope.nested(false);
  const Symbol table =
      inner.declareArray(Symbol::Role::table, {scalar}, Space::global, index.high + width);
  pass(inner);
  const Expression item = width == 1 ? inner.element(table, index.value)
                                     : Expression{Expression::Kind::vector,
                                                  {scalar, width},
                                                  {inner.addressOf(table, index.value)}};
  addObservation(inner, block, item);
}

// A few neighbours share each block of a row, and leave the loop over the blocks at different
// trips.
void addSharedBlocks(Scope& scope, Block& block, unsigned width) {
  Dice& dice = scope.dice;
  const Symbol column = scope.draft.items.coordinates.back();
  const Expression id = converted(scope.read(column), intType);
  const int64_t sharers = dice.pick({2, 4});
  const int64_t partLength = dice.chance(20) ? 1 : width * dice.pick({0, 1, 1, 1, 2});
  const int64_t pitch = sharers * partLength + width * dice.pick({0, 0, 1, 3});
  const int64_t count = column.bound / sharers + dice.below(20) + 1;
  if (count > 2000) return;
  Scope inner = scope.nested(false);
  const Expression counter = scope.read(inner.declare(Symbol::Role::index, intType, false, count));
  const Expression part = apply(Op::multiply, apply(Op::bitAnd, id, sharers - 1), partLength);
  Block body;
  addLoad(inner, body,
          {apply(Op::add, {apply(Op::multiply, counter, pitch), part}), 0,
           (count - 1) * pitch + (sharers - 1) * partLength},
          width);
  block.push_back(assign(counter, apply(Op::shiftRight, id, sharers / 2)));
  block.push_back(countingLoop(counter, scope.known(intType, count),
                               scope.known(intType, count / 4 + dice.between(1, 8)), body));
}

}  // namespace

void addNearLanes(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  if (scope.function != 0) return;
  const unsigned width = dice.pick({1, 1, 2, 3, 4});
  if (dice.chance(30)) return addSharedBlocks(scope, block, width);
  const Ranged index = nearIndex(scope, block);
  Block body;
  addLoad(scope, body, index, width);
  if (dice.chance(30)) body = {branch(condition(scope, false), body)};
  block.insert(block.end(), body.begin(), body.end());
}

}  // namespace weft::random
