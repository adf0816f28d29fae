// Generates what the work-items of a group do together: barriers, local memory and collectives.
//
// Shared arrays are written only between two barriers, so they can be read anywhere else.
#include <bit>

#include "random/expressions.h"
#include "random/indices.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

const Statement barrier = {Statement::Kind::barrier};

// The group fills the whole array, each work-item taking every n-th element.
void addFill(Scope scope, Block& block, const Symbol& array) {
  const Type type = scope.dice.indexType();
  const Expression counter = scope.read(scope.declare(Role::index, type, false, array.bound));
  const Statement store = assign(scope.element(array, counter),
                                 expression(scope, scope.elementTypeOf(array), false, 1));
  block.push_back(assign(counter, localLinearId(scope, type)));
  block.push_back(
      countingLoop(counter, scope.known(type, array.bound), groupVolume(scope, type), {store}));
}

void addOwnWrite(const Scope& scope, Block& block, const Symbol& array) {
  const Ranged own =
      permuted(scope, localLinearId(scope, scope.dice.indexType()), largestGroup(scope));
  Statement store =
      assign(scope.element(array, own.value), expression(scope, scope.elementTypeOf(array), false));
  if (!own.isWithin(array.bound)) store = branch(apply(Op::less, own.value, array.bound), {store});
  block.push_back(scope.dice.chance(30) ? branch(condition(scope, false), {store}) : store);
}

// Work-items pair up as in a bitonic sort: each updates its partner's element.
void addSwap(const Scope& scope, Block& block, const Symbol& array) {
  const Type type = scope.dice.indexType();
  const Expression id = localLinearId(scope, type);
  const Expression partner = apply(Op::bitXor, {id, scope.known(type, scope.dice.between(1, 21))});
  const Expression element = scope.element(array, partner);
  Statement store = assign(element, combined(scope, element, coerced(scope, id, element.type)));
  if (scope.dice.chance(40)) store = branch(apply(Op::less, {id, partner}), {store});
  const bool fits = largestGroup(scope) + 21 <= array.bound;
  block.push_back(fits ? store : branch(apply(Op::less, partner, array.bound), {store}));
}

void addSingleWrite(const Scope& scope, Block& block, const Symbol& array) {
  const Type type = scope.dice.indexType();
  const Expression writer = scope.dice.chance(50)
                                ? literal(type, 0)
                                : converted(indexBelow(scope, largestGroup(scope), true), type);
  const Expression target =
      scope.element(array, indexBelow(scope, array.bound, scope.dice.chance(70)));
  block.push_back(branch(apply(Op::equal, {localLinearId(scope, type), writer}),
                         {assign(target, expression(scope, target.type, false))}));
}

void addTreeReduction(Scope scope, Block& block, const Symbol& array) {
  const Type type = scope.dice.indexType();
  const int64_t half =
      std::bit_floor(static_cast<uint64_t>(std::min(array.bound / 2, largestGroup(scope))));
  const Expression stride = scope.read(scope.declare(Role::index, type, true, half + 1));
  const Expression id = localLinearId(scope, type);
  const Expression own = scope.element(array, id);
  const Expression other = scope.element(array, apply(Op::add, {id, stride}));
  const Statement fold =
      branch(apply(Op::less, {id, stride}), {assign(own, combined(scope, own, other))});
  block.push_back(assign(stride, scope.known(type, half)));
  block.push_back({Statement::Kind::forLoop,
                   {apply(Op::notEqual, stride, 0), stride, apply(Op::shiftRight, stride, 1)},
                   {{fold, barrier}}});
}

void addLocalAtomic(const Scope& scope, Block& block, const Symbol& array) {
  const Type type = scope.elementTypeOf(array);
  if ((type != intType && type != uintType) || scope.spaceOf(array) != Space::local) {
    addOwnWrite(scope, block, array);
    return;
  }
  const Op op = scope.dice.pick({Op::add, Op::add, Op::min, Op::max, Op::bitXor});
  const int64_t bins = scope.dice.chance(30) ? 1 : array.bound;
  const Expression place = scope.addressOf(array, indexBelow(scope, bins, scope.dice.chance(40)));
  const Statement update = {Statement::Kind::discard,
                            {atomicUpdate(scope, op, place, expression(scope, type, false, 1))}};
  block.push_back(scope.dice.chance(40) ? branch(condition(scope, false), {update}) : update);
}

}  // namespace

Scope withoutSharedArrays(Scope scope) {
  std::erase_if(scope.symbols, [](const Symbol& symbol) { return symbol.role == Role::shared; });
  return scope;
}

void addSharedArray(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const int64_t group = largestGroup(scope);
  const Type type = dice.chance(45) ? uintType : dice.pick(scope.draft.palette);
  addSharedArrayOf(scope, block, type, dice.pick<int64_t>({group, group + 21, 2 * group, 5}));
}

Symbol addSharedArrayOf(Scope& scope, Block& block, Type type, int64_t length) {
  const Scope writing = withoutSharedArrays(scope);
  const Symbol array = scope.declareArray(Role::shared, type, Space::local, length);
  if (!type.isRecord() && scope.dice.chance(35)) {
    scope.draft.kernel.functions[0].parameters.push_back(array.variable);
    scope.draft.kernel.variables[array.variable].isRestrict = scope.dice.chance(40);
  }
  // In a loop, others may still be reading what the last pass left.
  if (scope.depth > 0) block.push_back(barrier);
  addFill(writing, block, array);
  block.push_back(barrier);
  return array;
}

void addExchange(Scope& scope, Block& block) {
  if (const auto array = scope.find(Role::shared)) {
    addExchangeOf(scope, block, *array);
  } else {
    block.push_back(barrier);
  }
}

void addExchangeOf(Scope& scope, Block& block, const Symbol& array) {
  block.push_back(barrier);
  const Scope writing = withoutSharedArrays(scope);
  switch (scope.dice.below(10)) {
    case 0: addFill(writing, block, array); break;
    case 1: addSingleWrite(writing, block, array); break;
    case 2: addTreeReduction(writing, block, array); break;
    case 3:
    case 4:
    case 5: addLocalAtomic(writing, block, array); break;
    case 6:
    case 7: addSwap(writing, block, array); break;
    default: addOwnWrite(writing, block, array);
  }
  block.push_back(barrier);
  const Expression value =
      scope.element(array, indexBelow(scope, array.bound, scope.dice.chance(20)));
  block.push_back(assign(scope.read(scope.declare(Role::value, value.type, false)), value));
}

// Work-items make different numbers of passes, but all make those that have barriers.
void addUnevenLoop(Scope& scope, Block& block) {
  const Expression common = scope.known(intType, scope.dice.between(1, 3));
  const Expression limit =
      apply(Op::add, {common, converted(indexBelow(scope, 4, false), intType)});
  const Expression end = scope.read(scope.declare(Role::index, intType, false, 7));
  const Expression counter = scope.read(scope.declare(Role::index, intType, false, 7));
  Scope together = scope.nested(false);
  together.exits.clear();
  Scope apart = together.nested(true);

  Block shared;
  addExchange(together, shared);
  addObservation(together, shared, expression(together, uintType, false));
  Block body = {branch(apply(Op::less, {counter, common}), shared)};
  addStatements(apart, body, 2);
  block.push_back(assign(end, limit));
  block.push_back(assign(counter, literal(intType, 0)));
  block.push_back(countingLoop(counter, end, literal(intType, 1), body));
}

// Each barrier is conditional, so the code after it can be reached from all the earlier ones.
void addBarrierChain(Scope& scope, Block& block) {
  for (int count = scope.dice.between(6, 8); count > 0; --count) {
    const Expression number = indexBelow(scope, 4, true);
    block.push_back(branch(apply(Op::less, number, 2), {barrier}));
    addObservation(scope, block, indexBelow(scope, 100, scope.dice.chance(50)));
  }
}

void addCollective(Scope& scope, Block& block) {
  using Fold = Collective::Fold;
  Dice& dice = scope.dice;
  Collective collective = {dice.chance(25),
                           dice.pick({Fold::reduce, Fold::scanInclusive, Fold::scanExclusive}),
                           dice.pick({Op::add, Op::add, Op::min, Op::max})};
  if (!collective.wholeGroup && dice.chance(50))
    collective.fold = dice.pick({Fold::broadcast, Fold::shuffle, Fold::ballot});
  const Type type = dice.pick({uintType, uintType, sizeType});
  const Expression value = expression(scope, type, false, 1);
  const Expression lane = indexBelow(scope, 100, collective.fold == Fold::broadcast);
  const bool uniform = collective.wholeGroup && collective.fold == Fold::reduce;
  const Expression target = scope.read(scope.declare(Role::value, type, uniform));
  block.push_back({.kind = Statement::Kind::collective,
                   .expressions = {target, value, converted(lane, uintType)},
                   .collective = collective});
}

}  // namespace weft::random
