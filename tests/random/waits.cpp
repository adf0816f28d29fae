// Generates waits of sub-groups for each other, and of groups for earlier groups.
//
// Each party has a slot: a flag that is set once, and a word of data that is written before it.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"
#include "support/limits.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

constexpr int64_t subGroupSize = limits::subGroupSize;

// The linear ids of the group and of the work-item within it, and the group's size.
struct Position {
  Expression group, item, volume;
};

Expression kept(Scope scope, Block& block, const Expression& value) {
  Expression variable = scope.read(scope.declare(Role::index, value.type, false));
  block.push_back(assign(variable, value));
  return variable;
}

// For a kernel that gives no sign of knowing its groups.
Position positionByGlobalIds(const Scope& scope, Type type) {
  const Launch& launch = scope.draft.kernel.launch;
  Position position = {literal(type, 0), literal(type, 0), literal(type, 1)};
  for (unsigned d = launch.dimensions; d-- > 0;) {
    const Expression id =
        converted(apply(Op::subtract, query(Query::globalId, d), launch.offset[d]), type);
    const Expression full = scope.known(type, (*launch.local)[d]);
    const Expression local = apply(Op::remainder, {id, full});
    const Expression left =
        apply(Op::subtract, {literal(type, launch.global[d]), apply(Op::subtract, {id, local})});
    const Expression size = apply(Op::min, {full, left});
    const Expression earlier = apply(Op::multiply, position.group, launch.groups()[d]);
    position = {apply(Op::add, {earlier, apply(Op::divide, {id, full})}),
                apply(Op::add, {apply(Op::multiply, {position.item, size}), local}),
                apply(Op::multiply, {position.volume, size})};
  }
  return position;
}

Position addPosition(const Scope& scope, Block& block) {
  const Type type = scope.dice.indexType();
  const auto [group, item, volume] =
      scope.draft.seesGroup ? Position{groupLinearId(scope, type), localLinearId(scope, type),
                                       groupVolume(scope, type)}
                            : positionByGlobalIds(scope, type);
  return {kept(scope, block, group), kept(scope, block, item), kept(scope, block, volume)};
}

// The first work-item of the group, or the last.
Expression isEnd(const Position& position, bool first) {
  return first ? apply(Op::equal, position.item, 0)
               : apply(Op::equal, {apply(Op::add, position.item, 1), position.volume});
}

class Slots {
 public:
  // Every flag is clear afterwards.
  Slots(Scope scope, Block& block, Space space, int64_t count) {
    Dice& dice = scope.dice;
    wait_ = {static_cast<Wait::Poll>(dice.below(6)), static_cast<Wait::Route>(dice.below(10))};
    const Scope outer = scope;
    flags_ = scope.declareArray(Role::shared, uintType, space, count);
    if (space == Space::global) {
      pass(scope);
      scope.draft.kernel.variables[flags_.variable].contents.assign(count, Value{});
    } else {
      Block clearing;
      for (int64_t i = 0; i < count; ++i)
        clearing.push_back(
            assign(scope.element(flags_, literal(intType, i)), literal(uintType, 0)));
      block.push_back(branch(apply(Op::equal, localLinearId(outer, intType), 0), clearing));
      block.push_back(barrierFor(space));
    }
    data_ = scope.declareArray(Role::shared, dice.chance(60) ? uintType : argumentType(scope),
                               space, count);
    if (space == Space::global) pass(scope);
  }

  Statement write(const Scope& scope, const Expression& slot) const {
    const Expression target = scope.element(data_, slot);
    const Expression history = coerced(scope, scope.checksum, target.type);
    return assign(target, combined(scope, history, expression(scope, target.type, false, 1)));
  }

  Statement signal(const Scope& scope, const Expression& slot) const {
    const Expression value =
        scope.dice.chance(50) ? literal(uintType, 1) : apply(Op::bitOr, scope.checksum, 1);
    return {.kind = Statement::Kind::signal,
            .expressions = {scope.addressOf(flags_, slot), value},
            .wait = wait_};
  }

  Block await(Scope scope, const Expression& slot) const {
    const Expression seen = scope.read(scope.declare(Role::value, uintType, false));
    Block block = {{.kind = Statement::Kind::await,
                    .expressions = {seen, scope.addressOf(flags_, slot), scope.hidden(intType, 1)},
                    .wait = wait_}};
    if (scope.dice.chance(50)) addObservation(scope, block, seen);
    return block;
  }

  void addRead(const Scope& scope, Block& block, const Expression& slot) const {
    addObservation(scope, block, scope.element(data_, slot));
  }

 private:
  Symbol flags_, data_;
  Wait wait_;
};

// Who waits for which of the group's slots, and who fills which.
struct Turns {
  Expression waits, source, signals, slot;
  bool signalsFirst = false;
};

// One end of the group waits for the other.
Turns turnsOfEnds(const Scope& scope, const Position& position) {
  const bool firstWaits = scope.dice.chance(70);
  const Expression zero = literal(position.item.type, 0);
  const Expression areApart = apply(Op::less, {literal(zero.type, subGroupSize), position.volume});
  return {both(areApart, isEnd(position, firstWaits)), zero, isEnd(position, !firstWaits), zero,
          scope.dice.chance(40)};
}

// Each sub-group waits for the one before it in some order, in a chain or in a ring.
Turns turnsOfAll(const Scope& scope, Block& block, const Position& position) {
  Dice& dice = scope.dice;
  const Type type = position.item.type;
  Expression id = apply(Op::divide, position.item, subGroupSize);
  Expression lane = apply(Op::remainder, position.item, subGroupSize);
  Expression count =
      apply(Op::divide, apply(Op::add, position.volume, subGroupSize - 1), subGroupSize);
  if (scope.draft.usesCollectives && scope.draft.seesGroup) {
    id = converted(query(Query::subGroupId), type);
    lane = converted(query(Query::subGroupLocalId), type);
    count = converted(query(Query::subGroupCount), type);
  }
  if (dice.chance(60)) id = apply(Op::subtract, {apply(Op::subtract, count, 1), id});
  if (dice.chance(30)) id = apply(Op::remainder, {apply(Op::add, id, dice.between(1, 5)), count});
  const Expression rank = kept(scope, block, id);

  const bool isRing = dice.chance(25);
  const Expression leads = apply(Op::equal, lane, 0);
  Expression waits = isRing ? apply(Op::notEqual, count, 1) : apply(Op::notEqual, rank, 0);
  if (dice.chance(60)) waits = both(leads, waits);
  const Expression before = apply(Op::subtract, apply(Op::add, {rank, count}), 1);
  return {waits, apply(Op::remainder, {before, count}), leads, rank, isRing};
}

}  // namespace

void addSubGroupWait(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Position position = addPosition(scope, block);
  Turns turns = dice.chance(35) ? turnsOfEnds(scope, position) : turnsOfAll(scope, block, position);
  const Space space = scope.canWait() && dice.chance(60) ? Space::local : Space::global;
  int64_t count = (largestGroup(scope) - 1) / subGroupSize + 1;
  if (space == Space::global) {
    const Expression first = apply(Op::multiply, position.group, count);
    for (Expression* slot : {&turns.source, &turns.slot}) *slot = apply(Op::add, {first, *slot});
    count *= groupCount(scope);
  }
  const Slots slots(scope, block, space, count);

  Block waiting = slots.await(scope, turns.source);
  slots.addRead(scope, waiting, turns.source);
  Block steps = {
      branch(turns.waits, waiting),
      branch(turns.signals, {slots.write(scope, turns.slot), slots.signal(scope, turns.slot)})};
  if (turns.signalsFirst) std::swap(steps[0], steps[1]);
  if (scope.canWait() && dice.chance(40)) block.push_back(barrierFor(space));
  block.insert(block.end(), steps.begin(), steps.end());
  if (scope.canWait() && dice.chance(50)) block.push_back(barrierFor(space));
}

void addGroupWait(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const Position position = addPosition(scope, block);
  const Expression& group = position.group;
  const Slots slots(scope, block, Space::global, groupCount(scope));
  const Expression previous = apply(Op::subtract, group, 1);
  const Expression source = dice.pick(
      {previous, previous, previous, apply(Op::divide, group, 2), literal(group.type, 0)});
  const Expression hasSource = apply(Op::notEqual, group, 0);
  const Expression leads = isEnd(position, dice.chance(70));

  Block waiting = slots.await(scope, source);
  if (scope.canWait() && dice.chance(70)) {
    // One work-item waits for all of them.
    block.push_back(branch(both(hasSource, leads), waiting));
    block.push_back(barrierFor(Space::global));
    Block reading;
    slots.addRead(scope, reading, source);
    block.push_back(branch(hasSource, reading));
  } else {
    slots.addRead(scope, waiting, source);
    block.push_back(branch(dice.chance(50) ? hasSource : both(hasSource, leads), waiting));
  }
  if (scope.canWait() && dice.chance(50)) {
    block.push_back(branch(isEnd(position, dice.chance(50)), {slots.write(scope, group)}));
    block.push_back(barrierFor(Space::global));
    block.push_back(branch(leads, {slots.signal(scope, group)}));
  } else {
    block.push_back(branch(leads, {slots.write(scope, group), slots.signal(scope, group)}));
  }
}

}  // namespace weft::random
