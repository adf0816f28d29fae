// Generates stores to components of vectors whose other components belong to other work-items.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

// How the work-items share vectors: each has `width / sharers` components of one.
struct Sharing {
  int64_t vectorsFor(int64_t items) const { return (items + sharers - 1) / sharers; }

  Type type;
  unsigned sharers;
};

Statement change(const Scope& scope, const Expression& target) {
  Dice& dice = scope.dice;
  const Type type = target.type;
  const Expression value = expression(scope, type, dice.chance(30), dice.below(2));
  if (dice.chance(45)) return assign(target, value);
  if (dice.chance(25)) return assign(target, combined(scope, target, value));
  Op op = dice.pick({Op::add, Op::subtract});
  if (type.isSigned() || (type.isInteger() && dice.chance(30))) op = Op::bitXor;
  return {.kind = Statement::Kind::compound, .expressions = {target, value}, .op = op};
}

// One branch for each sharer, which names its components.
Statement changeByName(const Scope& scope, const Sharing& sharing, const Expression& vector,
                       const Expression& part) {
  const unsigned each = sharing.type.width / sharing.sharers;
  const bool alternates = scope.dice.chance(40);
  const bool hasName = sharing.type.width <= 4 || sharing.sharers == 2;
  Block rest;
  for (unsigned sharer = sharing.sharers; sharer-- > 0;) {
    std::vector<unsigned> components(each);
    for (unsigned i = 0; i < each; ++i)
      components[i] = alternates ? i * sharing.sharers + sharer : sharer * each + i;
    const bool isReversed = scope.dice.chance(20);
    if (isReversed) std::ranges::reverse(components);
    Expression target = swizzle(vector, components);
    target.word = hasName && !isReversed && scope.dice.chance(70);
    const Statement own = change(scope, target);
    rest = {rest.empty() ? own : branch(apply(Op::equal, part, sharer), {own}, rest)};
  }
  return rest[0];
}

void addChanges(Scope scope, Block& block, const Sharing& sharing, const Symbol& array,
                const Expression& id) {
  Dice& dice = scope.dice;
  // The sharers are neighbours, or as far apart as they can be.
  const bool areNeighbours = dice.chance(70);
  const Expression divisor = scope.known(id.type, areNeighbours ? sharing.sharers : array.bound);
  const Expression index = apply(areNeighbours ? Op::divide : Op::remainder, {id, divisor});
  const Expression part = apply(areNeighbours ? Op::remainder : Op::divide, {id, divisor});
  Expression vector = scope.element(array, index);
  if (dice.chance(40)) {
    Type type = vector.operands[0].type;
    if (dice.chance(40)) type.pointsInto = Space::generic;
    const Expression pointer = scope.read(Scope(scope).declare(Role::scratch, type, false));
    block.push_back(assign(pointer, converted(vector.operands[0], type)));
    vector = elementAt(pointer);
  }
  const Expression own = {Expression::Kind::subscript, sharing.type.component(0), {vector, part}};
  const bool hasOne = sharing.sharers == sharing.type.width;
  for (int count = hasOne ? dice.between(1, 2) : 1; count > 0; --count) {
    const Statement store = hasOne && (sharing.sharers > 4 || dice.chance(40))
                                ? change(scope, own)
                                : changeByName(scope, sharing, vector, part);
    block.push_back(dice.chance(20) ? branch(condition(scope, false), {store}) : store);
  }
  if (hasOne && dice.chance(30)) addObservation(scope, block, own);
}

}  // namespace

void addComponentStores(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const unsigned width = dice.pick({2, 2, 3, 4, 4, 4, 8, 16});
  const Sharing sharing = {{argumentType(scope).scalar, width},
                           width < 4 ? width : dice.pick<unsigned>({2, 4, width})};
  if (!scope.canWait() || dice.chance(25)) {
    const Items& items = scope.draft.items;
    Scope inner = scope;
    const Symbol buffer = inner.declareArray(Role::output, sharing.type, Space::global,
                                             sharing.vectorsFor(items.count));
    pass(inner);
    addChanges(scope, block, sharing, {Role::scratch, buffer.variable, buffer.bound}, items.id);
    return;
  }
  const Expression id = localLinearId(scope, dice.indexType());
  const Symbol array =
      addSharedArrayOf(scope, block, sharing.type, sharing.vectorsFor(largestGroup(scope)));
  addChanges(withoutSharedArrays(scope), block, sharing, array, id);
  block.push_back(barrierFor(Space::local));
  addObservation(scope, block, scope.element(array, apply(Op::remainder, id, array.bound)));
}

}  // namespace weft::random
