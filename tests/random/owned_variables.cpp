// Generates memory at a uniform address that only one work-item touches. LLVM may load it in every
// work-item all the same, and then the packets before and after the owner's see different values.
#include <utility>

#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

// More than any local id.
constexpr int64_t nobody = 1 << 12;

struct Owned {
  Statement ifOwner(Statement statement) const { return branch(isOwner(), {std::move(statement)}); }
  Expression isOwner() const { return apply(Op::equal, {id, owner}); }

  std::vector<Expression> places;
  Space space = Space::local;
  Expression id, owner;
};

// The first work-item, the last, or one in between.
Expression chooseOwner(const Scope& scope, Type type) {
  const Expression volume = groupVolume(scope, type);
  const int roll = scope.dice.below(100);
  if (roll < 45) return scope.known(type, 0);
  if (roll < 60) return apply(Op::subtract, volume, 1);
  return apply(Op::remainder, {scope.known(type, scope.dice.below(largestGroup(scope))), volume});
}

Owned declareOwned(Scope scope) {
  Dice& dice = scope.dice;
  const Type type = dice.chance(60) ? dice.pick({intType, uintType}) : argumentType(scope);
  const Type idType = dice.indexType();
  Owned owned = {.space = dice.chance(65) ? Space::local : Space::global,
                 .id = localLinearId(scope, idType),
                 .owner = chooseOwner(scope, idType)};
  const Expression group = groupLinearId(scope, idType);
  const int64_t groups = groupCount(scope);
  if (owned.space == Space::global && dice.chance(25)) {
    const Symbol buffer = scope.declareArray(Role::shared, type, Space::global, groups);
    pass(scope);
    owned.places = {scope.element(buffer, group)};
    return owned;
  }

  const int64_t length = dice.pick({0, 0, 0, 0, 2, 3});
  const Symbol symbol = scope.declareArray(Role::shared, type, owned.space, length);
  if (length == 0) owned.places = {scope.read(symbol)};
  for (int64_t i = 0; i < length; ++i)
    owned.places.push_back(scope.element(symbol, literal(intType, i)));
  if (owned.space == Space::global && groups > 1) {
    // All groups see a variable at program scope, so only one of them has an owner.
    const Expression other = apply(Op::bitXor, group, dice.below(groups));
    owned.id = apply(Op::add, {owned.id, apply(Op::multiply, other, nobody)});
  }
  return owned;
}

Expression somePlace(const Scope& scope, const Owned& owned) {
  Expression place = scope.dice.pick(owned.places);
  if (owned.places.size() > 1 && scope.dice.chance(30))
    place.operands[0].operands[0] = indexBelow(scope, owned.places.size(), true);
  return place;
}

// Returns the variable that the owner has read into.
Expression addRead(Scope& scope, Block& block, const Owned& owned, const Expression& place) {
  const Expression initial =
      expression(scope, place.type, scope.dice.chance(70), scope.dice.below(2));
  const Expression copy = scope.read(scope.declare(Role::value, place.type, false));
  if (scope.dice.chance(30)) {
    block.push_back(assign(copy, choose(owned.isOwner(), place, initial)));
  } else {
    block.push_back(assign(copy, initial));
    block.push_back(owned.ifOwner(assign(copy, combined(scope, copy, place))));
  }
  return copy;
}

// The owner reads and writes, and what it has read is used after a barrier.
void addRound(Scope& scope, Block& block, const Owned& owned, const Symbol& trace) {
  Dice& dice = scope.dice;
  const Expression place = somePlace(scope, owned);
  const Expression value = addRead(scope, block, owned, place);
  // With nothing between them, LLVM joins the owner's two branches.
  if (dice.chance(75)) {
    const Expression own = scope.element(trace, {});
    block.push_back(assign(own, combined(scope, own, scope.checksum)));
  } else if (dice.chance(60)) {
    addStatements(scope, block, 1);
  }
  const Expression next = combined(scope, value, expression(scope, value.type, false, 0));
  const Statement write =
      owned.ifOwner(assign(dice.chance(80) ? place : somePlace(scope, owned), next));
  block.push_back(dice.chance(15) ? branch(condition(scope, true, 0), {write}) : write);
  block.push_back(barrierFor(owned.space));
  addObservation(scope, block, value);
  if (owned.space == Space::local && dice.chance(20)) {
    addObservation(scope, block, somePlace(scope, owned));
    block.push_back(barrierFor(owned.space));
  }
}

}  // namespace

void addOwnedVariable(Scope& scope, Block& block) {
  if (!scope.canWait()) return;
  Dice& dice = scope.dice;
  Owned owned = declareOwned(scope);
  const Symbol trace = addOutput(scope, uintType, 1);
  Scope inner = scope.nested(false);
  inner.exits.resize(1);
  if (scope.depth > 0) block.push_back(barrierFor(owned.space));

  const bool changesHands = dice.chance(30);
  if (changesHands) {
    const Expression owner =
        inner.read(inner.declare(Role::index, owned.id.type, true, largestGroup(scope)));
    block.push_back(assign(owner, std::exchange(owned.owner, owner)));
  }
  for (const Expression& place : owned.places)
    block.push_back(owned.ifOwner(assign(place, expression(scope, place.type, false, 0))));
  const bool loops = dice.chance(65);
  if (dice.chance(loops ? 20 : 80)) block.push_back(barrierFor(owned.space));

  const Expression counter = inner.read(inner.declare(Role::index, intType, true, 5));
  block.push_back(assign(counter, literal(intType, 0)));
  Block body;
  for (int count = dice.pick({1, 1, 2}); count > 0; --count) {
    addRound(inner, body, owned, trace);
    if (!changesHands) continue;
    const Expression later = apply(Op::add, owned.owner, dice.pick({1, 16, 37}));
    body.push_back(
        assign(owned.owner, apply(Op::remainder, {later, groupVolume(scope, later.type)})));
  }
  if (loops) {
    const Expression passes = scope.hidden(intType, dice.between(2, 4));
    body = {countingLoop(counter, passes, literal(intType, 1), body)};
  }
  block.insert(block.end(), body.begin(), body.end());
  addObservation(inner, block, addRead(inner, block, owned, somePlace(inner, owned)));
}

}  // namespace weft::random
