#include "random/parameters.h"

#include <utility>

#include "random/indices.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

// Each work-item's place is read from a buffer.
Ranged scattered(Scope scope, const Items& items) {
  const Symbol order = scope.declareArray(Role::table, items.id.type, Space::global, items.count);
  pass(scope);
  std::vector<Value>& places = scope.draft.kernel.variables[order.variable].contents;
  for (int64_t i = 0; i < items.count; ++i) {
    places[i] = {static_cast<Word>(i)};
    if (scope.dice.chance(10)) std::swap(places[i], places[scope.dice.below(i + 1)]);
  }
  return {scope.element(order, items.id), 0, items.count - 1};
}

// A second argument for the newest symbol's buffer, or for all of it but its start.
void addAlias(Scope& scope) {
  Kernel& kernel = scope.draft.kernel;
  Symbol output = scope.symbols.back();
  Variable& original = kernel.variables[output.variable];
  original.isRestrict = false;
  Variable alias = original;
  alias.name += "again";
  alias.sameAs = std::exchange(output.variable, kernel.variables.size());
  if (scope.dice.chance(50)) {
    constexpr size_t subBufferAlignment = 128;
    alias.shift =
        kernel.takesPointers ? scope.dice.between(1, 9) : subBufferAlignment / alias.type.bytes();
    original.length += alias.shift;
    original.contents.insert(original.contents.begin(), alias.shift, scope.dice.value(alias.type));
    scope.symbols.back().first = apply(Op::add, output.first, alias.shift);
  }
  kernel.variables.push_back(alias);
  kernel.functions[0].parameters.push_back(output.variable);
  scope.symbols.push_back(output);
}

}  // namespace

Type argumentType(const Scope& scope) {
  const Type type = scope.dice.pick(scope.draft.palette);
  return type.isRecord() ? uintType : type;
}

void pass(const Scope& scope) {
  Kernel& kernel = scope.draft.kernel;
  const VariableId id = scope.symbols.back().variable;
  Variable& argument = kernel.variables[id];
  argument.contents.resize(std::max<size_t>(argument.length, 1));
  for (Value& value : argument.contents) value = scope.dice.value(argument.type);
  argument.isRestrict = scope.dice.chance(25);
  kernel.functions[0].parameters.push_back(id);
}

Symbol addOutput(Scope& scope, Type type, int64_t slots) {
  Dice& dice = scope.dice;
  const Items& items = scope.draft.items;
  const Type indexType = items.id.type;
  const Ranged place =
      dice.chance(8) ? scattered(scope, items) : permuted(scope, items.id, items.count);
  Symbol& output = scope.declareArray(Role::output, type, Space::global, (place.high + 1) * slots);
  output.bound = slots;
  if (slots > 1 && dice.chance(60)) {
    output.first = apply(Op::multiply, {place.value, scope.known(indexType, slots)});
    output.step = literal(indexType, 1);
  } else {
    output.first = place.value;
    output.step = scope.known(indexType, place.high + 1);
  }
  pass(scope);
  return output;
}

void addArguments(Scope& scope) {
  Dice& dice = scope.dice;
  const int64_t n = scope.draft.items.count;
  for (int count = dice.between(1, 3); count > 0; --count) {
    const Type type = argumentType(scope);
    const auto length = dice.pick<int64_t>({n, n, n + 9, 5 * n + 40, 5 * n + 40, 11});
    const bool isConstant = length * type.bytes() < 20'000 && dice.chance(15);
    scope.declareArray(Role::table, type, isConstant ? Space::constant : Space::global, length);
    pass(scope);
  }
  for (int count = dice.between(1, 2); count > 0; --count) {
    scope.declare(Role::value, argumentType(scope), true);
    pass(scope);
  }
  for (int count = dice.between(0, 2); count > 0; --count) {
    const Type type = argumentType(scope);
    addOutput(scope, type, dice.pick({1, 1, 2, 3, 4, 7}));
    if (dice.chance(15) && !scope.draft.edge.needsDistinctBuffers) addAlias(scope);
  }
  if (dice.chance(35)) {
    // One more element hands out tickets, and another takes exchanges.
    const int64_t bins = dice.pick({1, 3, 40});
    Symbol& tally =
        scope.declareArray(Role::tally, dice.pick({intType, uintType}), Space::global, bins + 2);
    tally.bound = bins;
    tally.op = dice.pick(
        {Op::add, Op::add, Op::subtract, Op::min, Op::max, Op::bitAnd, Op::bitOr, Op::bitXor});
    pass(scope);
  }
}

}  // namespace weft::random
