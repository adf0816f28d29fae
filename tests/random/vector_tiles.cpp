// Generates local arrays of vectors that a loop reads again and again, each work-item beside its
// neighbour. Such an array may be kept as one plane for each component.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

void addSweep(const Scope& scope, Block& block, const Symbol& array, int64_t pitch, int64_t rows) {
  Dice& dice = scope.dice;
  const Type type = dice.indexType();
  Scope inner = scope.nested(false);
  const Expression row = inner.read(inner.declare(Symbol::Role::index, type, true, rows));
  const Expression first = apply(Op::multiply, {row, scope.known(type, pitch)});
  Block body;
  for (int count = dice.between(1, 3); count > 0; --count) {
    const Expression index = apply(Op::add, {first, localLinearId(scope, type)});
    const Expression vector = inner.element(array, apply(Op::add, index, dice.below(3)));
    const unsigned component = dice.below(vector.type.width);
    addObservation(inner, body, dice.chance(40) ? swizzle(vector, {component}) : vector);
  }
  if (dice.chance(30)) addObservation(inner, body, inner.element(array, first));
  block.push_back(assign(row, literal(type, 0)));
  block.push_back(countingLoop(row, scope.hidden(type, rows), literal(type, 1), body));
}

}  // namespace

void addVectorTiles(Scope& scope, Block& block) {
  if (!scope.canWait()) return;
  Dice& dice = scope.dice;
  const Type type = {argumentType(scope).scalar, dice.pick<unsigned>({2, 2, 3, 4, 4, 4, 8})};
  const int64_t pitch = dice.between(1, 17);
  const int64_t rows = dice.between(1, 6);
  const Symbol array = addSharedArrayOf(scope, block, type, rows * pitch + largestGroup(scope) + 2);
  addSweep(scope, block, array, pitch, rows);
  if (dice.chance(50)) {
    addExchangeOf(scope, block, array);
    addSweep(scope, block, array, pitch, rows);
  }
}

}  // namespace weft::random
