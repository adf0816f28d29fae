// Generates integers that step from one work-item to the next, and wrap within the launch.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

constexpr Type longType = {Scalar::i64};

// `value` is `start` in one work-item, and within `reach` of it in all, unless it has wrapped.
struct Counter {
  Expression value;
  Word start;
  int64_t reach;
};

Counter addCounter(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Items& items = scope.draft.items;
  const Type type = dice.weighted<Type>(
      {{5, uintType}, {5, intType}, {1, {Scalar::u16}}, {1, {Scalar::i16}}, {1, sizeType}});
  const int64_t step = dice.pick({1, 1, 1, 1, 2, 4, -1});
  const Word edge = dice.chance(75) == type.isSigned() ? Word{1} << (type.bits() - 1) : 0;
  const Word start = wordOf(type, edge - step * dice.below(items.count + 1));
  const Expression steps =
      applyWrapping(Op::multiply, converted(items.id, type), literal(type, step));
  const Expression value = scope.read(scope.declare(Role::value, type, false));
  block.push_back(assign(value, applyWrapping(Op::add, scope.known(type, start), steps)));
  return {value, start, std::abs(step) * items.count};
}

// The distance from the start is taken in 64 bits, so it leaps where the counter wraps.
void addCheckedRead(Scope scope, Block& block, const Counter& counter) {
  const Expression origin = scope.known(longType, counter.start - counter.reach);
  const Expression index = applyWrapping(Op::subtract, converted(counter.value, longType), origin);
  const Expression inside = apply(Op::less, converted(index, sizeType), 2 * counter.reach);
  const Symbol table = scope.declareArray(Role::table, argumentType(scope).component(0),
                                          Space::global, 2 * counter.reach);
  pass(scope);
  Block read;
  addObservation(scope, read, scope.element(table, index));
  block.push_back(branch(inside, read));
}

// The distance is taken in the counter's type, so it wraps back.
void addRead(Scope scope, Block& block, const Counter& counter) {
  const Expression origin = scope.hidden(counter.value.type, counter.start - counter.reach);
  const Expression index = applyWrapping(Op::subtract, counter.value, origin);
  const Symbol table = scope.declareArray(Role::table, uintType, Space::global, 2 * counter.reach);
  pass(scope);
  addObservation(scope, block, scope.element(table, index));
}

void addLoopOverEdge(Scope scope, Block& block, const Expression& first) {
  const Type type = first.type;
  const Expression end = applyWrapping(Op::add, first, scope.known(type, scope.dice.between(1, 5)));
  const Expression counter = scope.read(scope.declare(Role::value, type, false));
  Block body;
  addObservation(scope, body, converted(counter, longType));
  block.push_back(assign(counter, first));
  block.push_back({Statement::Kind::forLoop,
                   {apply(Op::notEqual, {counter, end}), counter,
                    applyWrapping(Op::add, counter, literal(type, 1))},
                   {body}});
}

// Both ends step alike from one work-item to the next, unless one is clamped or wraps.
void addWindow(Scope scope, Block& block, const Counter& counter) {
  Dice& dice = scope.dice;
  const Type type = counter.value.type;
  const Expression floor = scope.known(type, counter.start - dice.below(counter.reach));
  const Expression first = dice.chance(50)
                               ? counter.value
                               : choose(apply(Op::less, {counter.value, floor}), literal(type, 0),
                                        applyWrapping(Op::subtract, counter.value, floor));
  const Expression end = applyWrapping(Op::add, first, scope.hidden(type, dice.between(0, 5)));
  const Expression place = scope.read(scope.declare(Role::value, type, false));
  Block body;
  addObservation(scope, body, converted(place, longType));
  block.push_back(assign(place, first));
  block.push_back(countingLoop(place, end, literal(type, 1), body));
}

// Work-items break out in the middle of different trips, and perhaps after a store.
void addLoopWithBreaks(Scope scope, Block& block, const Counter& counter) {
  Dice& dice = scope.dice;
  const Type type = counter.value.type;
  const int64_t trips = dice.between(2, 6);
  const Symbol table =
      scope.declareArray(Role::table, uintType, Space::global, scope.draft.items.count + trips);
  pass(scope);
  const Expression trip = scope.read(scope.declare(Role::index, intType, false, trips));
  Scope inner = scope.nested(true);
  Block body;
  for (int count = dice.between(1, 2); count > 0; --count) {
    if (dice.chance(25)) addStore(inner, body);
    const Expression step = scope.known(type, dice.between(-9, 9));
    const Expression bound = applyWrapping(
        Op::add, scope.known(type, counter.start + dice.between(-counter.reach, counter.reach)),
        applyWrapping(Op::multiply, converted(trip, type), step));
    body.push_back(branch(apply(dice.pick({Op::less, Op::equal}), {counter.value, bound}),
                          {{Statement::Kind::breakOut}}));
    const Expression index = apply(Op::add, {converted(scope.draft.items.id, intType), trip});
    addObservation(inner, body, inner.element(table, index));
  }
  if (dice.chance(25)) addStore(inner, body);
  block.push_back(assign(trip, literal(intType, 0)));
  block.push_back(countingLoop(trip, scope.hidden(intType, trips), literal(intType, 1), body));
  addObservation(scope, block, trip);
}

}  // namespace

void addWrapping(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Counter counter = addCounter(scope, block);
  const Expression& value = counter.value;
  const auto observe = [&](Op op, int64_t operand) {
    const Expression result = apply(op, {value, scope.known(value.type, operand)});
    addObservation(scope, block, converted(result, longType));
  };
  for (int count = dice.between(1, 2); count > 0; --count) {
    switch (dice.below(11)) {
      case 0:
      case 1: addCheckedRead(scope, block, counter); break;
      case 2: addRead(scope, block, counter); break;
      case 3: addLoopOverEdge(scope, block, value); break;
      case 4:
        observe(dice.pick({Op::less, Op::min, Op::max}), counter.start + dice.below(counter.reach));
        break;
      case 5:
        observe(dice.pick({Op::divide, Op::remainder, Op::shiftRight}), dice.pick({3, 4, 16, 100}));
        break;
      case 6:
      case 7: addWindow(scope, block, counter); break;
      case 8:
      case 9: addLoopWithBreaks(scope, block, counter); break;
      default: addObservation(scope, block, converted(value, dice.pick({longType, {Scalar::f64}})));
    }
  }
}

}  // namespace weft::random
