// Generates branches, loops, jumps and calls.
#include <algorithm>

#include "random/expressions.h"
#include "random/indices.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Kind = Statement::Kind;
using Role = Symbol::Role;

Block blockIn(Scope scope, int most) {
  Block block;
  addStatements(scope, block, scope.dice.between(1, most));
  return block;
}

// Inner exits come last, and are the likelier.
void addExit(const Scope& scope, Block& block) {
  for (size_t i = scope.exits.size(); i-- > 0;) {
    const auto& [statements, level] = scope.exits[i];
    if (level.value_or(scope.level) != scope.level || !scope.dice.chance(i == 0 ? 35 : 55))
      continue;
    block.insert(block.end(), statements.begin(), statements.end());
    return;
  }
}

// `scope` is the one inside the construct that the jump leaves.
void allow(Scope& scope, Statement jump, bool together) {
  if (jump.kind != Kind::jump) {
    std::erase_if(scope.exits,
                  [&](const Exit& exit) { return exit.statements.back().kind == jump.kind; });
  }
  scope.exits.push_back({{std::move(jump)}, together ? std::optional(scope.level) : std::nullopt});
}

// Barriers need work-items to stay together, so that is chosen more often where they can occur.
bool chooseTogether(const Scope& scope) { return scope.dice.chance(scope.canWait() ? 60 : 35); }

Statement labelled(Kind kind, size_t label) { return {.kind = kind, .number = label}; }

// A pointer that moves along a table, a step for each pass through the loop.
void addWalkingPointer(const Scope& scope, Block& before, Scope& inner, Block& body,
                       int64_t passes) {
  const int64_t step = scope.dice.between(1, 3);
  const auto table = scope.find([&](const Symbol& symbol) {
    return symbol.role == Role::table && symbol.bound > passes * step;
  });
  if (!table) return;
  const Expression start =
      scope.addressOf(*table, indexBelow(scope, table->bound - passes * step, false));
  const Symbol pointer = inner.declare(Role::table, start.type, false);
  before.push_back(assign(scope.read(pointer), start));
  body.push_back(assign(scope.read(pointer), scope.addressOf(pointer, scope.known(intType, step))));
  addObservation(inner, body, scope.element(pointer, literal(intType, 0)));
}

// Reads an array at an index below `bound`, or observes the index with all 64 bits.
void addUseOfIndex(const Scope& scope, Block& block, const Expression& index, int64_t bound) {
  const auto array = scope.find([&](const Symbol& symbol) {
    return (symbol.role == Role::table || symbol.role == Role::shared) && symbol.bound >= bound;
  });
  if (array) addObservation(scope, block, scope.element(*array, index));
  if (!array || scope.dice.chance(30)) addObservation(scope, block, converted(index, sizeType));
}

std::optional<Expression> argumentFor(const Scope& scope, const Symbol& parameter) {
  const Type type = scope.variableOf(parameter).type;
  if (type.isPointer()) return pointerFor(scope, parameter);
  if (parameter.role == Role::value) return expression(scope, type, parameter.uniform, 1);
  return converted(indexBelow(scope, parameter.bound, parameter.uniform), type);
}

// Its parameters are modelled on what the caller has, so that the caller can supply them.
Helper newHelper(const Scope& caller) {
  Dice& dice = caller.dice;
  Draft& draft = caller.draft;
  Scope scope = {draft, dice, draft.kernel.functions.size(), caller.canWait() && dice.chance(70)};
  scope.depth = caller.depth + 1;
  Function& function = draft.kernel.functions.emplace_back();
  for (int count = dice.between(1, 5); count > 0; --count) {
    const auto model =
        caller.find([&](const Symbol& symbol) { return symbol.role != Role::tally; });
    if (!model) break;
    Role role = model->role;
    int64_t bound = model->bound;
    if (role == Role::output || (role == Role::value && !model->uniform && dice.chance(25))) {
      role = Role::scratch;
      bound = 1;
    }
    Type type = caller.elementTypeOf(*model);
    if (role != Role::value && role != Role::index) {
      type.pointsInto = caller.spaceOf(*model);
      if (type.pointsInto != Space::constant && dice.chance(40)) type.pointsInto = Space::generic;
    }
    function.parameters.push_back(scope.declare(role, type, model->uniform, bound).variable);
  }
  Helper helper = {scope.function, scope.symbols, scope.waits};

  scope.checksum = scope.read(scope.declare(Role::value, uintType, false));
  scope.symbols.pop_back();
  function.body = {assign(scope.checksum, literal(uintType, 1))};
  function.noInline = !scope.waits && dice.chance(70);
  function.result = dice.chance(50) ? uintType : dice.pick(draft.palette);
  const Expression result = combined(scope, coerced(scope, scope.checksum, *function.result),
                                     expression(scope, *function.result, false, 0));
  addFunctionBody(scope, function.body, {{Kind::leave, {result}}});
  draft.helpers.push_back(helper);
  return helper;
}

}  // namespace

void addBranch(Scope& scope, Block& block) {
  const bool uniform = chooseTogether(scope);
  const Expression test = condition(scope, uniform);
  const Scope inner = scope.nested(!uniform);
  std::array<Block, 2> arms;
  for (Block& arm : std::span(arms).first(scope.dice.chance(40) ? 2 : 1)) {
    if (scope.dice.chance(85)) arm = blockIn(inner, 3);
    if (arm.empty() || scope.dice.chance(35)) addExit(inner, arm);
  }
  block.push_back(branch(test, arms[0], arms[1]));
}

void addGuardedExit(Scope& scope, Block& block) {
  const auto& [statements, level] = scope.exits[std::max(scope.dice.below(scope.exits.size()),
                                                         scope.dice.below(scope.exits.size()))];
  if (level.value_or(scope.level) != scope.level) return;
  block.push_back(branch(condition(scope, level || scope.dice.chance(20)), statements));
}

void addSwitch(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const bool uniform = chooseTogether(scope);
  Statement statement = {Kind::dispatch, {converted(indexBelow(scope, 8, uniform), intType)}};
  Scope inner = scope.nested(!uniform);
  allow(inner, {Kind::breakOut}, uniform);
  for (int value = dice.below(2); value < 8; value += dice.between(1, 4))
    statement.cases.push_back(value);
  std::ranges::rotate(statement.cases,
                      statement.cases.begin() + dice.below(statement.cases.size()));
  for (size_t i = 0; i <= statement.cases.size(); ++i) {
    Block arm = dice.chance(80) ? blockIn(inner, 2) : Block{};
    if (dice.chance(20)) addExit(inner, arm);
    if (dice.chance(70)) arm.push_back({Kind::breakOut});
    statement.blocks.push_back(arm);
  }
  block.push_back(statement);
}

void addLoop(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const bool together = chooseTogether(scope);
  const bool uniformStart = together || dice.chance(70);
  const Type type = dice.indexType();
  const int64_t passes = dice.between(2, scope.depth == 0 ? 12 : 5);
  const int64_t step = dice.pick({1, 1, 1, 2, 3});

  // The counter goes from `low` up to `high`, or from `high` down to `low`.
  Expression low = literal(type, 0);
  Expression high =
      dice.chance(45)
          ? scope.known(type, passes * step)
          : converted(indexBelow(scope, passes * step + 1, together || dice.chance(30)), type);
  int64_t bound = (passes + 1) * step + 1;
  const bool ascends = !uniformStart || dice.chance(80);
  if (!uniformStart || dice.chance(20)) {
    const Ranged base = rangedInteger(scope, type, uniformStart, 0);
    low = base.value;
    high = apply(Op::add, {low, high});
    bound += base.high;
  }

  Scope inner = scope.nested(!together);
  Block body;
  if (dice.chance(15)) addWalkingPointer(scope, block, inner, body, passes * step);
  // The ends are read from variables, since the body might change what they were computed from.
  const Expression end = scope.read(inner.declare(Role::index, type, together, bound));
  Symbol symbol = inner.declare(Role::index, type, ascends ? uniformStart : together, bound);
  const Expression counter = scope.read(symbol);
  allow(inner, {Kind::continueLoop}, together);
  allow(inner, {Kind::breakOut}, together);
  addStatements(inner, body, dice.between(1, 4));

  block.push_back(assign(end, ascends ? high : low));
  block.push_back(assign(counter, ascends ? low : high));
  Statement loop = countingLoop(counter, end, literal(type, step), body);
  if (!ascends) {
    loop.expressions = {apply(Op::less, {end, counter}), counter, apply(Op::subtract, counter, 1)};
  } else if (dice.chance(25)) {
    loop.kind = Kind::doLoop;
  }
  if (dice.chance(20)) {
    loop.expressions[0] = {
        Expression::Kind::both, intType, {loop.expressions[0], condition(scope, together)}};
  }
  block.push_back(loop);
  symbol.uniform = together;
  scope.symbols.push_back(symbol);
}

// Each work-item walks from a place of its own to a common end, so the first or the last lanes of a
// packet drop out early, with counters that are out of range.
void addStridedLoop(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const bool ascends = dice.chance(60);
  const Type type = ascends ? dice.indexType() : dice.pick({intType, intType, {Scalar::i64}});
  const Ranged start = rangedInteger(scope, type, false, dice.below(2));
  if (!start.isWithin(5000)) return;
  const int64_t bound = start.high + 1 + (ascends ? dice.below(60) : 0);
  const Expression step = scope.known(type, bound / dice.between(2, 6) + dice.between(1, 16));

  Scope inner = scope.nested(true);
  const Expression counter = scope.read(inner.declare(Role::index, type, false, bound));
  Block body;
  addUseOfIndex(inner, body, counter, bound);
  allow(inner, {Kind::continueLoop}, false);
  allow(inner, {Kind::breakOut}, false);
  addStatements(inner, body, dice.between(0, 2));
  block.push_back(assign(counter, start.value));
  Statement loop = countingLoop(counter, scope.known(type, bound), step, body);
  if (!ascends) {
    loop.expressions = {apply(Op::lessOrEqual, {literal(type, 0), counter}), counter,
                        apply(Op::subtract, {counter, step})};
  }
  block.push_back(loop);
}

// An index that is in range only in the lanes that pass its bounds check.
void addCheckedIndex(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Type type = dice.indexType();
  const Ranged base = rangedInteger(scope, type, false, dice.below(2));
  if (!base.isWithin(5000)) return;
  const int64_t bound = dice.between(base.high / 2, base.high) + 1;
  const Expression shift = scope.known(type, dice.between(1, 20));

  Scope inner = scope.nested(true);
  const Expression index = scope.read(inner.declare(Role::index, type, false, bound));
  block.push_back(assign(index, apply(Op::subtract, {base.value, shift})));
  Expression inside = apply(Op::less, {index, scope.known(type, bound)});
  if (type.isSigned() || dice.chance(50))
    inside = {
        Expression::Kind::both, intType, {apply(Op::lessOrEqual, {shift, base.value}), inside}};
  Block arm;
  addUseOfIndex(inner, arm, index, bound);
  addStatements(inner, arm, dice.between(0, 2));
  block.push_back(branch(inside, arm));
}

void addForwardGoto(Scope& scope, Block& block) {
  const bool together = chooseTogether(scope);
  const size_t label = scope.draft.labels++;
  Scope inner = scope.nested(!together);
  allow(inner, labelled(Kind::jump, label), together);
  scope.dice.pick({addLoop, addBranch})(inner, block);
  addStatements(inner, block, 2);
  block.push_back(labelled(Kind::label, label));
}

// A loop with two entries, which no nesting of structured statements can make.
void addGotoLoop(Scope& scope, Block& block) {
  const bool together = chooseTogether(scope);
  const size_t top = scope.draft.labels++;
  const size_t middle = scope.draft.labels++;
  const Expression limit = converted(indexBelow(scope, 4, together), intType);
  const Expression counter = scope.read(scope.declare(Role::index, intType, together, 5));
  block.push_back(assign(counter, literal(intType, 0)));
  block.push_back(branch(condition(scope, together), {labelled(Kind::jump, middle)}));
  for (const size_t label : {top, middle}) {
    block.push_back(labelled(Kind::label, label));
    Scope inner = scope.nested(!together);
    addStatements(inner, block, 2);
  }
  block.push_back(assign(counter, apply(Op::add, counter, 1)));
  block.push_back(branch(apply(Op::lessOrEqual, {counter, limit}), {labelled(Kind::jump, top)}));
}

void addCall(Scope& scope, Block& block) {
  const std::vector<Helper>& helpers = scope.draft.helpers;
  const Helper helper =
      !helpers.empty() && scope.dice.chance(60) ? scope.dice.pick(helpers) : newHelper(scope);
  if (helper.waits && !scope.canWait()) return;
  Statement call = {.kind = Kind::call, .expressions = {{}}, .number = helper.function};
  for (const Symbol& parameter : helper.parameters) {
    const auto argument = argumentFor(scope, parameter);
    if (!argument) return;
    call.expressions.push_back(*argument);
  }
  const Type result = *scope.draft.kernel.functions[helper.function].result;
  call.expressions[0] = scope.read(scope.declare(Role::value, result, false));
  block.push_back(call);
}

}  // namespace weft::random
