// Generates loops and runs of accesses that the compiler may merge, reorder or share out.
#include <algorithm>
#include <bit>

#include "random/expressions.h"
#include "random/indices.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

// An array, and the first of `span` neighbouring elements that lie far from the next work-item's.
struct Window {
  Symbol array;
  Expression first;
  int64_t span;

  bool isWritable() const { return array.role == Role::scratch || array.role == Role::output; }
  Expression at(const Scope& scope, const Expression& place) const {
    return scope.element(array, apply(Op::add, {first, converted(place, first.type)}));
  }
};

std::optional<Window> chooseWindow(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const bool takesAny = dice.chance(20);
  const auto array = scope.find([&](const Symbol& symbol) {
    return symbol.role != Role::index && symbol.role != Role::tally && symbol.bound > 1 &&
           (takesAny || scope.elementTypeOf(symbol).components() == 1);
  });
  if (!array) return std::nullopt;
  const int64_t span = std::min<int64_t>(array->bound, dice.pick({2, 3, 4, 5, 5, 6, 8, 9, 11}));
  const Expression row = indexBelow(scope, array->bound / span, false);
  const Expression first =
      scope.read(scope.declare(Role::index, row.type, false, array->bound - span + 1));
  block.push_back(assign(first, apply(Op::multiply, {row, scope.known(row.type, span)})));
  return Window{*array, first, span};
}

// A stretch of a table, and the element of it that a loop's counter has reached.
struct Run {
  Scope inner;
  Expression counter;
  Expression element;
  int64_t length;

  void addLoop(Block& block, int64_t passes, Block body) const {
    block.push_back(assign(counter, literal(intType, 0)));
    block.push_back(
        countingLoop(counter, inner.hidden(intType, passes), literal(intType, 1), std::move(body)));
  }
};

std::optional<Run> chooseRun(const Scope& scope, Block& block, int64_t longest) {
  const auto table = scope.find([&](const Symbol& symbol) {
    return symbol.role == Role::table && !scope.elementTypeOf(symbol).isRecord();
  });
  if (!table) return std::nullopt;
  const int64_t length = std::min(table->bound, scope.dice.between(longest / 2, longest));
  const Expression start = converted(indexBelow(scope, table->bound - length + 1, false), intType);
  Scope inner = scope.nested(false);
  const Expression first = inner.read(inner.declare(Role::index, intType, false, table->bound));
  const Expression counter = inner.read(inner.declare(Role::index, intType, true, length));
  block.push_back(assign(first, start));
  return Run{inner, counter, scope.element(*table, apply(Op::add, {first, counter})), length};
}

void addAccess(const Scope& scope, Block& block, const Window& window, const Expression& place) {
  const Expression element = window.at(scope, place);
  if (window.isWritable() && scope.dice.chance(75)) {
    const Expression value = coerced(scope, scope.checksum, element.type);
    block.push_back(
        assign(element, scope.dice.chance(50) ? combined(scope, element, value) : value));
  } else {
    addObservation(scope, block, element);
  }
}

}  // namespace

// Loads and stores that may be combined, with others between them that may forbid it.
void addNeighbours(Scope& scope, Block& block) {
  const auto window = chooseWindow(scope, block);
  if (!window) return;
  const auto step = scope.dice.pick<int64_t>({1, 1, window->span - 1, 2});
  int64_t place = scope.dice.below(window->span);
  for (int count = scope.dice.between(2, 8); count > 0; --count) {
    addAccess(scope, block, *window, literal(intType, place));
    place = (place + step) % window->span;
    if (scope.dice.chance(15)) addStore(scope, block);
  }
}

void addWalk(Scope& scope, Block& block) {
  const auto window = chooseWindow(scope, block);
  if (!window) return;
  Scope inner = scope.nested(false);
  const Type type = window->first.type;
  const Expression counter = inner.read(inner.declare(Role::index, type, true, window->span));
  const Expression backwards = apply(Op::subtract, {literal(type, window->span - 1), counter});
  Block body;
  addAccess(inner, body, *window, scope.dice.chance(75) ? counter : backwards);
  block.push_back(assign(counter, literal(type, 0)));
  block.push_back(countingLoop(counter, scope.hidden(type, window->span), literal(type, 1), body));
}

// Loops bring an index back over the borders of an array. Most packets enter none.
void addBorderLoops(Scope& scope, Block& block) {
  const auto table = scope.find(Role::table);
  const Ranged start = rangedInteger(scope, intType, false, 0);
  if (!table || !start.isWithin(8 * table->bound)) return;
  const Expression index = scope.read(scope.declare(Role::index, intType, false, table->bound));
  const Expression length = scope.known(intType, table->bound);
  const Expression shift = scope.known(intType, scope.dice.between(-9, 9));
  block.push_back(assign(index, apply(Op::add, {start.value, shift})));
  const Expression isBefore = apply(Op::less, index, 0);
  const Expression isAfter = apply(Op::lessOrEqual, {length, index});
  const auto addWhile = [&](const Expression& test, const Expression& next) {
    block.push_back({Statement::Kind::forLoop, {test, index, next}, {Block{}}});
  };
  if (table->bound > 1 && scope.dice.chance(70)) {
    const Expression fold = scope.known(intType, 2 * table->bound - 2);
    addWhile({Expression::Kind::either, intType, {isBefore, isAfter}},
             choose(isBefore, apply(Op::subtract, {literal(intType, 0), index}),
                    apply(Op::subtract, {fold, index})));
  } else {
    addWhile(isBefore, apply(Op::add, {index, length}));
    addWhile(isAfter, apply(Op::subtract, {index, length}));
  }
  addObservation(scope, block, scope.element(*table, index));
}

// From x - r to x + r: both ends differ between work-items, but the number of passes does not.
void addCentredLoop(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Ranged centre = rangedInteger(scope, intType, false, 0);
  if (!centre.isWithin(5000)) return;
  const int64_t radius = dice.between(0, 3);
  const Expression reach = scope.known(intType, radius);
  Scope inner = scope.nested(true);
  const Expression counter = inner.read(inner.declare(Role::value, intType, false));
  const Ranged place = {counter, -radius, centre.high + radius};
  Block body;
  const auto table = scope.find(Role::table);
  addObservation(scope, body,
                 table ? scope.element(*table, fitted(scope, place, table->bound)) : counter);

  const Expression low = apply(Op::subtract, {centre.value, reach});
  const Expression high = apply(Op::add, {centre.value, reach});
  const Op test = dice.pick({Op::less, Op::lessOrEqual});
  Statement loop = countingLoop(counter, high, literal(intType, dice.between(1, 2)), body);
  const bool ascends = dice.chance(70);
  loop.expressions[0] = ascends ? apply(test, {counter, high}) : apply(test, {low, counter});
  if (!ascends) loop.expressions[2].op = Op::subtract;
  block.push_back(assign(counter, ascends ? low : high));
  block.push_back(loop);
}

// More sums than there are registers, in a loop that does little else.
void addManySums(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const auto run = chooseRun(scope, block, 6);
  if (!run) return;
  const Type type = run->element.type;
  Block body;
  for (int count = std::max<int>(dice.between(18, 34) / type.width, 3); count > 0; --count) {
    const Expression sum = scope.read(scope.declare(Role::value, type, false));
    block.push_back(assign(sum, literal(type, count)));
    body.push_back(assign(sum, type.isFloat()
                                   ? apply(Op::fma, {run->element, literal(type, count), sum})
                                   : combined(scope, sum, run->element)));
  }
  run->addLoop(block, run->length, body);
}

// Loops whose passes can go side by side, unless a copy overlaps itself too closely.
void addLongRun(Scope& scope, Block& block) {
  const auto run = chooseRun(scope, block, 80);
  if (!run || run->element.type.width > 1) return;
  const Symbol array =
      scope.declareArray(Role::scratch, run->element.type, Space::privateMemory, run->length);
  const Expression own = scope.element(array, run->counter);
  run->addLoop(block, run->length, {assign(own, run->element)});
  if (scope.dice.chance(50)) {
    const int64_t shift = scope.dice.below(run->length / 2 + 1);
    const Expression later = apply(Op::add, {run->counter, scope.known(intType, shift)});
    run->addLoop(block, run->length - shift,
                 {assign(scope.element(array, later), combined(scope, own, run->element))});
  }
  const Expression sum = apply(Op::add, {scope.checksum, digestOf(scope, own)});
  run->addLoop(block, run->length, {assign(scope.checksum, sum)});
}

// Each pass looks up an element that depends on the one before.
void addChain(Scope& scope, Block& block) {
  const auto table = scope.find([&](const Symbol& symbol) {
    return symbol.role != Role::tally && symbol.bound > 2 && symbol.role != Role::index &&
           scope.elementTypeOf(symbol).components() == 1;
  });
  if (!table) return;
  const Expression counter = scope.read(scope.nested(false).declare(Role::index, intType, true));
  const Expression link = apply(Op::bitAnd, apply(Op::shiftRight, scope.checksum, 3),
                                std::bit_floor<uint64_t>(table->bound) - 1);
  Block body;
  addObservation(scope, body, scope.element(*table, link));
  addObservation(scope, block, indexBelow(scope, 1000, false));
  block.push_back(assign(counter, literal(intType, 0)));
  block.push_back(countingLoop(counter, scope.hidden(intType, scope.dice.between(1, 9)),
                               literal(intType, 1), body));
}

}  // namespace weft::random
