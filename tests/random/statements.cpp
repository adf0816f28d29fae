// Chooses statements, and generates those that declare, compute and store.
#include "random/statements.h"

#include <algorithm>

#include "random/expressions.h"
#include "random/indices.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

void addValue(Scope& scope, Block& block) {
  const Type type = scope.dice.pick(scope.draft.palette);
  const bool uniform = scope.dice.chance(30);
  const Expression value = expression(scope, type, uniform);
  block.push_back(assign(scope.read(scope.declare(Role::value, type, uniform)), value));
}

void addIndex(Scope& scope, Block& block) {
  const bool uniform = scope.dice.chance(20);
  const Ranged integer = rangedInteger(scope, scope.dice.indexType(), uniform, 2);
  const int64_t bound = std::clamp<int64_t>(integer.high + 1, 1, 5000);
  const Expression value = fitted(scope, integer, bound);
  block.push_back(
      assign(scope.read(scope.declare(Role::index, value.type, uniform, bound)), value));
}

// The whole of `target`, or some of its components.
Expression partOf(const Scope& scope, const Expression& target) {
  const unsigned count = target.type.components();
  if (count == 1 || scope.dice.chance(60)) return target;
  std::vector<unsigned> components = {static_cast<unsigned>(scope.dice.below(count))};
  if (!target.type.isRecord() && scope.dice.chance(50)) {
    components.push_back((components[0] + scope.dice.between(1, count - 1)) % count);
  }
  return swizzle(target, components);
}

Statement update(const Scope& scope, const Expression& whole, bool uniform) {
  const Expression target = partOf(scope, whole);
  const Expression value =
      expression(scope, target.type, uniform || scope.dice.chance(15), scope.dice.between(0, 2));
  return assign(target, scope.dice.chance(50) ? combined(scope, target, value) : value);
}

void addAssignment(Scope& scope, Block& block) {
  const auto target = scope.find([&](const Symbol& symbol) {
    return symbol.role == Role::value && (!symbol.uniform || symbol.level == scope.level);
  });
  if (!target) {
    addValue(scope, block);
    return;
  }
  block.push_back(update(scope, scope.read(*target), target->uniform));
}

void addPrivateArray(Scope& scope, Block& block) {
  addOwnArray(scope, block, Space::privateMemory);
}

void addPointer(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const auto model = scope.find([](const Symbol& symbol) {
    return symbol.role == Role::table || symbol.role == Role::scratch ||
           symbol.role == Role::output;
  });
  if (!model) return;
  Type type = scope.elementTypeOf(*model);
  type.pointsInto = scope.spaceOf(*model);
  if (type.pointsInto != Space::constant && dice.chance(50)) type.pointsInto = Space::generic;

  Scope after = scope;
  const Symbol pointer =
      after.declare(model->role == Role::table ? Role::table : Role::scratch, type, false,
                    dice.between(1, std::min<int64_t>(model->bound, 8)));
  const auto first = pointerFor(scope, pointer);
  if (!first) return;
  block.push_back(assign(scope.read(pointer), *first));
  if (dice.chance(60)) {
    const Statement change = assign(scope.read(pointer), *pointerFor(scope, pointer));
    block.push_back(branch(condition(scope, dice.chance(30)), {change}));
  }
  scope.symbols.push_back(pointer);
}

void addObservedExpression(Scope& scope, Block& block) {
  addObservation(scope, block, expression(scope, uintType, false));
}

void addBarrier(Scope&, Block& block) { block.push_back({Statement::Kind::barrier}); }

void addStatement(Scope& scope, Block& block) {
  const int nests = scope.depth < 4;
  const bool mayPart = scope.canWait() && scope.draft.returnsBeforeBarriers;
  const int leaves = scope.exits.size() > 1 || mayPart ? 25 : scope.exits.size();
  const int hasTally = scope.find(Role::tally).has_value();
  const int waits = scope.canWait();
  const int collects = waits && scope.draft.usesCollectives;
  const Edge& edge = scope.draft.edge;
  const int triesEdge = edge.add && !edge.spins && scope.function == 0;
  const auto add = scope.dice.weighted<void (*)(Scope&, Block&)>({
      {10, addValue},
      {4, addIndex},
      {16, addAssignment},
      {12, addStore},
      {8, addNeighbours},
      {4, addWalk},
      {2, addCentredLoop},
      {3, addBorderLoops},
      {1, addManySums},
      {1, addLongRun},
      {1, addChain},
      {3, addPrivateArray},
      {3, addPointer},
      {12 * hasTally, addAtomic},
      {6, addObservedExpression},
      {18 * nests, addBranch},
      {leaves, addGuardedExit},
      {3 * nests, addSwitch},
      {12 * nests, addLoop},
      {4 * nests, addStridedLoop},
      {4 * nests, addCheckedIndex},
      {1 * nests, addForwardGoto},
      {1 * nests, addGotoLoop},
      {7 * nests, addCall},
      {6 * waits, addBarrier},
      {18 * waits, addExchange},
      {1 * waits * nests, addUnevenLoop},
      {3 * waits * nests, addBarrierChain},
      {20 * collects, addCollective},
      {20 * triesEdge, edge.add},
  });
  add(scope, block);
}

void observeSymbols(const Scope& scope, Block& block, size_t firstNew) {
  for (const Symbol& symbol : std::span(scope.symbols).subspan(firstNew)) {
    if (symbol.role == Role::value || (symbol.role == Role::index && scope.dice.chance(40))) {
      addObservation(scope, block, scope.read(symbol));
    } else if (symbol.role == Role::scratch || symbol.role == Role::table) {
      const Expression element =
          scope.element(symbol, indexBelow(scope, symbol.bound, scope.dice.chance(40)));
      addObservation(scope, block, element);
    }
  }
}

// A small kernel would seldom get these among its other statements, or get them too late for the
// compiler to guess.
void addOpening(Scope& scope, Block& block) {
  const size_t firstNew = scope.symbols.size();
  const int shares = scope.find(Role::shared).has_value();
  const int collects = scope.canWait() && scope.draft.usesCollectives;
  const int hasTally = scope.find(Role::tally).has_value();
  const auto add = scope.dice.weighted<void (*)(Scope&, Block&)>({
      {2, addManySums},
      {2, addLongRun},
      {4 * scope.canWait(), addBarrierChain},
      {4, addNeighbours},
      {10, addNearLanes},
      {20 * hasTally, addAtomic},
      {25 * shares, addExchange},
      {80 * collects, addCollective},
  });
  --scope.draft.statementsLeft;
  add(scope, block);
  observeSymbols(scope, block, firstNew);
}

}  // namespace

void addOwnArray(Scope& scope, Block& block, Space space) {
  const Type type = scope.dice.pick(scope.draft.palette);
  const int64_t length = scope.dice.pick({2, 3, 4, 4, 5, 8, 13, scope.depth == 0 ? 70 : 6});
  addOwnArrayOf(scope, block, space, type, length);
}

Symbol addOwnArrayOf(Scope& scope, Block& block, Space space, Type type, int64_t length) {
  Scope filling = scope.nested(false);
  const Symbol array = scope.declareArray(Role::scratch, type, space, length);
  const Expression counter = filling.read(filling.declare(Role::index, intType, true, length));
  const Statement fill =
      assign(scope.element(array, counter), expression(filling, type, scope.dice.chance(15), 1));
  block.push_back(assign(counter, literal(intType, 0)));
  block.push_back(countingLoop(counter, scope.known(intType, length), literal(intType, 1), {fill}));
  return array;
}

void addStore(Scope& scope, Block& block) {
  const auto array = scope.find([](const Symbol& symbol) {
    return symbol.role == Role::scratch || symbol.role == Role::output;
  });
  if (!array) return;
  const bool uniform = scope.dice.chance(40);
  const Type type = scope.elementTypeOf(*array);
  if (array->role == Role::scratch && type.components() == 1 && array->bound > 1 &&
      scope.dice.chance(20)) {
    const Type vector = {type.scalar, static_cast<unsigned>(scope.dice.between(
                                          2, std::min<int64_t>(array->bound, 4)))};
    const Expression first =
        scope.addressOf(*array, indexBelow(scope, array->bound - vector.width + 1, uniform));
    block.push_back(
        assign({Expression::Kind::vector, vector, {first}}, expression(scope, vector, false, 1)));
  } else if (scope.spaceOf(*array) == Space::local && type.isInteger() && !type.isSigned() &&
             scope.dice.chance(50)) {
    const Expression count = scope.element(*array, indexBelow(scope, array->bound, false));
    block.push_back({Statement::Kind::compound, {count, expression(scope, type, uniform, 1)}});
  } else {
    block.push_back(
        update(scope, scope.element(*array, indexBelow(scope, array->bound, uniform)), false));
  }
}

void addStatements(Scope& scope, Block& block, int count) {
  const size_t firstNew = scope.symbols.size();
  // Even the last block gets one statement, since an empty one would be optimised away.
  for (int i = 0; i < count && (i == 0 || scope.draft.statementsLeft > 0); ++i) {
    if (--scope.draft.statementsLeft > 0) {
      addStatement(scope, block);
    } else {
      scope.dice.pick({addAssignment, addObservedExpression})(scope, block);
    }
  }
  observeSymbols(scope, block, firstNew);
}

void addFunctionBody(Scope& scope, Block& block, const Block& end) {
  const int count = scope.function == 0 ? 12 : 3;
  const bool mayPart = scope.function == 0 && scope.draft.returnsBeforeBarriers;
  scope.exits = {{end, mayPart ? std::nullopt : std::optional(scope.level)}};
  if (scope.function == 0 && scope.draft.edge.add) {
    scope.draft.edge.add(scope, block);
  } else if (scope.function == 0 && scope.dice.chance(65)) {
    addOpening(scope, block);
  }
  if (scope.waits || scope.dice.chance(60))
    addStatements(scope, block, scope.dice.between(1, count));
  ++scope.level;
  scope.exits = {{end}};
  addStatements(scope, block, count);
  block.insert(block.end(), end.begin(), end.end());
}

void addObservation(const Scope& scope, Block& block, const Expression& value) {
  const Expression shifted = apply(Op::multiply, scope.checksum, 31);
  block.push_back(assign(scope.checksum, apply(Op::add, {shifted, digestOf(scope, value)})));
}

Statement countingLoop(const Expression& counter, Expression limit, Expression step, Block body) {
  return {Statement::Kind::forLoop,
          {apply(Op::less, {counter, std::move(limit)}), counter,
           apply(Op::add, {counter, std::move(step)})},
          {std::move(body)}};
}

}  // namespace weft::random
