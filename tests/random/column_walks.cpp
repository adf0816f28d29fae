// Generates loops in which neighbours read a row of a table, and each trip the next row.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {

void addColumnWalks(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Items& items = scope.draft.items;
  for (int count = dice.between(1, 2); count > 0; --count) {
    const Symbol column = dice.pick(items.coordinates);
    const Type type = items.id.type;
    const int64_t pitch = column.bound + dice.below(9);
    // Too few for a cut, or for one or two.
    const int64_t trips = items.coordinates.size() == 1 ? dice.between(1, 20) : dice.pick({5, 66});
    Scope inner = scope.nested(false);
    const Symbol table =
        inner.declareArray(Symbol::Role::table, argumentType(scope), Space::global, trips * pitch);
    pass(inner);
    const Expression row = inner.read(inner.declare(Symbol::Role::index, type, true, trips));
    const Expression first = apply(Op::multiply, {row, scope.hidden(type, pitch)});
    Block body;
    addObservation(inner, body, inner.element(table, apply(Op::add, {first, scope.read(column)})));
    if (dice.chance(25)) addStore(inner, body);
    // Neighbours may make different trips.
    const Expression start =
        dice.chance(20) ? apply(Op::bitAnd, scope.read(column), 3) : literal(type, 0);
    block.push_back(assign(row, start));
    block.push_back(countingLoop(row, scope.hidden(type, trips), literal(type, 1), body));
  }
}

}  // namespace weft::random
