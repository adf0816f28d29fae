// Chooses the launch, the types and the arguments, and writes the kernel's opening lines.
#include "random/generator.h"

#include <utility>

#include "random/expressions.h"
#include "random/indices.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

Launch chooseLaunch(Dice& dice, bool needsLocalSize) {
  Launch launch;
  launch.dimensions = dice.pick({1, 1, 1, 2, 2, 3});
  Size3 local = {1, 1, 1};
  // Packets of several rows need room.
  const bool isTall = launch.dimensions == 2 && dice.chance(60);
  const bool nonUniform = dice.chance(25);
  for (unsigned d = 0; d < launch.dimensions; ++d) {
    if (launch.dimensions == 1) {
      local[d] = dice.pick({1, 3, 5, 8, 16, 17, 24, 32, 48, 61, 64, 100, 128});
    } else {
      local[d] = d == 0 ? dice.pick({1, 2, 3, 4, 7, 8, 16, 19, 32}) : dice.between(1, 4);
      if (d == 1 && isTall) local[d] = dice.pick({4, 8, 9, 16});
    }
    const int64_t groups =
        d == 0 ? std::max<int64_t>(2, 120 / launch.dimensions / launch.dimensions / local[d]) : 2;
    launch.global[d] = local[d] * dice.between(1, groups) + (nonUniform ? dice.below(local[d]) : 0);
  }
  if (needsLocalSize || dice.chance(50)) launch.local = local;
  if (dice.chance(30)) {
    for (unsigned d = 0; d < launch.dimensions; ++d) launch.offset[d] = dice.below(40);
    // Ids that pass the end of int or of uint.
    if (dice.chance(20)) launch.offset[0] = (size_t{1} << dice.pick({31, 32})) - dice.below(20);
  }
  return launch;
}

std::vector<Type> choosePalette(Dice& dice) {
  std::vector<Type> palette = {dice.pick({intType, uintType})};
  const bool hasVectors = dice.chance(40);
  for (int count = dice.between(1, 3); count > 0; --count) {
    const Scalar scalar = dice.chance(25) ? Scalar::f32 : static_cast<Scalar>(dice.below(10));
    const auto width = dice.weighted<unsigned>({{4, 2}, {3, 3}, {8, 4}, {2, 8}, {1, 16}});
    palette.push_back({scalar, hasVectors && dice.chance(60) ? width : 1});
  }
  if (dice.chance(20)) palette.push_back({Scalar::record});
  return palette;
}

// The host does not lay out records, so arguments have the other types.
Type argumentType(const Scope& scope) {
  const Type type = scope.dice.pick(scope.draft.palette);
  return type.isRecord() ? uintType : type;
}

// Makes the newest symbol an argument of the kernel, with random contents.
void pass(const Scope& scope) {
  Kernel& kernel = scope.draft.kernel;
  const VariableId id = scope.symbols.back().variable;
  Variable& argument = kernel.variables[id];
  argument.contents.resize(std::max<size_t>(argument.length, 1));
  for (Value& value : argument.contents) value = scope.dice.value(argument.type);
  argument.isRestrict = scope.dice.chance(25);
  kernel.functions[0].parameters.push_back(id);
}

// The work-items that do the work, numbered from zero.
struct Items {
  Expression id;
  int64_t count = 1;
  std::optional<Expression> boundsCheck;
};

Items addIds(Scope& scope, Block& block, bool checksBounds) {
  const Launch& launch = scope.draft.kernel.launch;
  const Type type = scope.dice.indexType();
  Items items;
  const bool isTransposed = scope.dice.chance(35);
  for (unsigned axis = 0; axis < launch.dimensions; ++axis) {
    const unsigned d = isTransposed ? axis : launch.dimensions - 1 - axis;
    Expression id = query(Query::globalId, d);
    if (scope.draft.seesGroup && scope.dice.chance(30)) {
      const Expression first = apply(
          Op::multiply, {query(Query::groupId, d), scope.known(sizeType, (*launch.local)[d])});
      id = apply(Op::add, {first, query(Query::localId, d)});
    } else if (launch.offset[d] != 0) {
      id = apply(Op::subtract, {id, query(Query::globalOffset, d)});
    }
    const int64_t size = launch.global[d];
    const int64_t used = checksBounds ? scope.dice.between((size + 1) / 2, size) : size;
    const Expression coordinate = scope.read(scope.declare(Role::index, type, false, used));
    block.push_back(assign(coordinate, converted(id, type)));

    const Expression extent = scope.known(type, used);
    const bool isOutermost = axis == 0;
    items.id = isOutermost ? coordinate
                           : apply(Op::add, {apply(Op::multiply, {items.id, extent}), coordinate});
    items.count *= used;
    if (!checksBounds) continue;
    const Expression inside = apply(Op::less, {coordinate, extent});
    items.boundsCheck =
        isOutermost ? inside
                    : Expression{Expression::Kind::both, intType, {inside, *items.boundsCheck}};
  }
  const Expression linear = scope.read(scope.declare(Role::index, type, false, items.count));
  block.push_back(assign(linear, items.id));
  items.id = linear;
  return items;
}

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

Symbol addOutput(Scope& scope, const Items& items, Type type, int64_t slots) {
  Dice& dice = scope.dice;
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

// A second argument for the same buffer.
void addAlias(Scope& scope, Symbol output) {
  Kernel& kernel = scope.draft.kernel;
  kernel.variables[output.variable].isRestrict = false;
  Variable alias = kernel.variables[output.variable];
  alias.name += "again";
  alias.sameAs = std::exchange(output.variable, kernel.variables.size());
  kernel.variables.push_back(alias);
  kernel.functions[0].parameters.push_back(output.variable);
  scope.symbols.push_back(output);
}

void addArguments(Scope& scope, const Items& items) {
  Dice& dice = scope.dice;
  const int64_t n = items.count;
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
    const Symbol output = addOutput(scope, items, type, dice.pick({1, 1, 2, 3, 4, 7}));
    if (dice.chance(15)) addAlias(scope, output);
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

// Only whole vectors of one width, and no loop: the work-items can lie as they do in memory.
Block elementWiseWork(Scope& scope, const Items& items) {
  Dice& dice = scope.dice;
  const unsigned width = dice.pick({2, 4, 4, 8, 16});
  const auto someType = [&] {
    return Type{dice.pick(scope.draft.palette).component(0).scalar, width};
  };
  const auto input = [&](Type type) {
    const Ranged place = permuted(scope, items.id, items.count);
    const Symbol table = scope.declareArray(Role::table, someType(), Space::global, place.high + 1);
    pass(scope);
    return coerced(scope, scope.element(table, place.value), type);
  };
  Block work;
  for (int count = dice.between(1, 2); count > 0; --count) {
    const Type type = someType();
    const Expression value = operation(scope, type, [&] { return input(type); });
    const Statement store = assign(scope.element(addOutput(scope, items, type, 1), {}), value);
    const Expression isEarly = apply(Op::less, items.id, dice.below(items.count));
    work.push_back(dice.chance(30) ? branch(isEarly, {store}) : store);
  }
  return work;
}

// Reads a grid by rows and by columns. The first two symbols are coordinates.
void addGridReads(Scope& scope, Block& block, const Symbol& table) {
  for (const auto& [outer, inner] : {std::pair(0, 1), std::pair(1, 0)}) {
    const Expression row = scope.read(scope.symbols[outer]);
    const Expression first =
        apply(Op::multiply, {row, scope.known(row.type, scope.symbols[inner].bound)});
    const Expression place = apply(Op::add, {first, scope.read(scope.symbols[inner])});
    addObservation(scope, block, scope.element(table, place));
  }
}

// One way of reading a table, and nothing beside it that could spoil the compiler's guesses.
Block loneWork(Scope& scope, const Items& items) {
  Dice& dice = scope.dice;
  const Type type = argumentType(scope).component(0);
  const Symbol table = scope.declareArray(Role::table, type, Space::global, items.count);
  pass(scope);
  scope.checksum = scope.read(scope.declare(Role::value, uintType, false));
  Block work = {assign(scope.checksum, literal(uintType, 0))};
  if (scope.draft.kernel.launch.dimensions > 1 && dice.chance(50)) {
    addGridReads(scope, work, table);
  } else if (dice.chance(30)) {
    // The start of the table is read backwards.
    const Expression cut = scope.known(items.id.type, dice.below(items.count));
    const Expression place = choose(apply(Op::lessOrEqual, {items.id, cut}),
                                    apply(Op::subtract, {cut, items.id}), items.id);
    addObservation(scope, work, scope.element(table, place));
  } else if (scope.draft.seesGroup) {
    addBorderLoops(scope, work);
  } else {
    addChain(scope, work);
  }
  work.push_back(assign(scope.element(addOutput(scope, items, uintType, 1), {}), scope.checksum));
  return work;
}

Block generalWork(Scope& scope, const Items& items) {
  const Symbol result = addOutput(scope, items, uintType, 1);
  scope.checksum = scope.read(scope.declare(Role::value, uintType, false));
  scope.symbols.resize(scope.symbols.size() - 2);
  addArguments(scope, items);

  Block work = {assign(scope.checksum, literal(uintType, 0))};
  for (int count = scope.waits ? scope.dice.between(0, 2) : 0; count > 0; --count)
    addSharedArray(scope, work);
  if (scope.draft.seesGroup && volumeOf(*scope.draft.kernel.launch.local) == 1)
    addOwnArray(scope, work, Space::local);
  addFunctionBody(scope, work,
                  {assign(scope.element(result, {}), scope.checksum), {Statement::Kind::leave}});
  return work;
}

Kernel draftKernel(uint64_t seed) {
  Draft draft = {Dice(seed)};
  Dice& dice = draft.dice;
  Scope scope = {draft, dice, 0, dice.chance(40)};
  draft.seesGroup = scope.waits || dice.chance(30);
  draft.usesCollectives = dice.chance(40);
  // The lanes of a sub-group must not wait for each other.
  draft.locksTally = dice.chance(15) && !draft.usesCollectives;
  draft.kernel.takesPointers = dice.chance(12);
  draft.returnsBeforeBarriers = !draft.usesCollectives && dice.chance(35);
  draft.palette = choosePalette(dice);
  // Compiling takes more than linear time, so many small kernels find more than a few large ones.
  draft.statementsLeft = dice.weighted<int>({{16, 3}, {18, 5}, {12, 7}, {6, 10}, {2, 15}, {1, 30}});
  draft.kernel.launch = chooseLaunch(dice, draft.seesGroup);
  if (draft.seesGroup && !scope.waits && dice.chance(15)) draft.kernel.launch.local = {1, 1, 1};
  Block& body = draft.kernel.functions.emplace_back().body;

  const Items items = addIds(scope, body, !scope.waits && dice.chance(50));
  const auto makeWork = dice.weighted<Block (*)(Scope&, const Items&)>(
      {{6, elementWiseWork}, {24, loneWork}, {70, generalWork}});
  Block work = makeWork(scope, items);
  if (items.boundsCheck) work = {branch(*items.boundsCheck, work)};
  body.insert(body.end(), work.begin(), work.end());
  return std::move(draft.kernel);
}

}  // namespace

Sample generate(uint64_t seed) {
  // The rules of Symbol aim at defined kernels, but the interpreter has the last word.
  for (Dice seeds(seed);;) {
    Kernel kernel = draftKernel(seeds.bits());
    try {
      Buffers expected = interpret(kernel);
      return {std::move(kernel), std::move(expected)};
    } catch (const Undefined&) {
      continue;
    }
  }
}

}  // namespace weft::random
