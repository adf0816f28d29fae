// Chooses the launch, the types and the arguments, and writes the kernel's opening lines.
#include "random/generator.h"

#include <utility>

#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

using Groups = Edge::Groups;

Edge chooseEdge(Dice& dice) {
  return dice.weighted<Edge>(
      {{55, {}},
       {4, {"streaming", addStreamedOutputs, 20, Groups::wide, false, true}},
       {4, {"columns", addColumnWalks, 0, Groups::countless}},
       {7, {"own rows", addOwnRows, 20}},
       {6, {"wrapping", addWrapping, 20}},
       {8, {"owned variables", addOwnedVariable, 100, Groups::large}},
       {8, {"tiles", addTiles, 100, Groups::many}},
       {5, {"components", addComponentStores}},
       {4, {"vector tiles", addVectorTiles, 100, Groups::large}},
       {4, {"conversions", addEdgeConversions, 20}},
       {5, {"punning", addPunning}},
       {5, {"waits of sub-groups", addSubGroupWait, 50, Groups::large, true}},
       {4, {"waits of groups", addGroupWait, 50, Groups::many, true}},
       {6, {"images", addImageAccess, 20}}});
}

size_t chooseLocalSize(Dice& dice, unsigned dimensions, unsigned d, bool isTall, Groups groups) {
  if (groups == Groups::wide)
    return d == 0 ? dice.pick({64, 64, 100, 128}) : dice.between(1, 3 - d);
  if (groups == Groups::large) {
    if (dimensions == 1) return dice.pick({33, 48, 64, 100, 128, 128, 200, 256});
    return d == 0 ? dice.pick({8, 16, 19, 32}) : dice.between(2, dimensions == 2 ? 8 : 3);
  }
  if (dimensions == 1) return dice.pick({1, 3, 5, 8, 16, 17, 24, 32, 48, 61, 64, 100, 128});
  if (d == 0) return dice.pick({1, 2, 3, 4, 7, 8, 16, 19, 32});
  return isTall ? dice.pick({4, 8, 9, 16}) : dice.between(1, 4);
}

Launch chooseLaunch(Dice& dice, bool needsLocalSize, Groups groups) {
  Launch launch;
  launch.dimensions = dice.pick({1, 1, 1, 2, 2, 3});
  Size3 local = {1, 1, 1};
  // Packets of several rows need room.
  const bool isTall = launch.dimensions == 2 && groups == Groups::any && dice.chance(60);
  const bool nonUniform = dice.chance(25);
  for (unsigned d = 0; d < launch.dimensions; ++d) {
    local[d] = chooseLocalSize(dice, launch.dimensions, d, isTall, groups);
    const int64_t most =
        d == 0 ? std::max<int64_t>(2, 120 / launch.dimensions / launch.dimensions / local[d]) : 2;
    int64_t count = dice.between(1, most);
    if (groups == Groups::many && launch.dimensions < 3)
      count += dice.between(1, launch.dimensions == 1 ? 8 : 2);
    if (groups == Groups::countless && launch.dimensions < 3)
      count =
          (launch.dimensions == 1 ? dice.between(150, 700) : dice.between(64, 80)) / local[d] + 1;
    if (groups == Groups::large && d > 0 && dice.chance(60)) count = 1;
    launch.global[d] = local[d] * count + (nonUniform ? dice.below(local[d]) : 0);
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
    items.coordinates.push_back(scope.declare(Role::index, type, false, used));
    const Expression coordinate = scope.read(items.coordinates.back());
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
    const Statement store = assign(scope.element(addOutput(scope, type, 1), {}), value);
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
  work.push_back(assign(scope.element(addOutput(scope, uintType, 1), {}), scope.checksum));
  return work;
}

Block generalWork(Scope& scope, const Items& /*items*/) {
  const Symbol result = addOutput(scope, uintType, 1);
  scope.checksum = scope.read(scope.declare(Role::value, uintType, false));
  scope.symbols.resize(scope.symbols.size() - 2);
  addArguments(scope);

  Block work = {assign(scope.checksum, literal(uintType, 0))};
  for (int count = scope.waits ? scope.dice.between(0, 2) : 0; count > 0; --count)
    addSharedArray(scope, work);
  if (scope.draft.seesGroup && volumeOf(*scope.draft.kernel.launch.local) == 1)
    addOwnArray(scope, work, Space::local);
  addFunctionBody(scope, work,
                  {assign(scope.element(result, {}), scope.checksum), {Statement::Kind::leave}});
  return work;
}

Kernel draftKernel(uint64_t seed, const Edge& edge) {
  Draft draft = {Dice(seed), edge};
  Dice& dice = draft.dice;
  Scope scope = {draft, dice, 0, dice.chance(edge.barrierChance)};
  draft.kernel.topic = edge.topic;
  draft.seesGroup = scope.waits || dice.chance(edge.spins ? 50 : 30);
  draft.usesCollectives = dice.chance(40);
  // The lanes of a sub-group must not wait for each other.
  draft.locksTally = dice.chance(15) && !draft.usesCollectives;
  draft.kernel.takesPointers = dice.chance(12) && !edge.needsDistinctBuffers;
  draft.returnsBeforeBarriers = !draft.usesCollectives && dice.chance(35);
  draft.palette = choosePalette(dice);
  // Compiling takes more than linear time, so many small kernels find more than a few large ones.
  draft.statementsLeft = dice.weighted<int>({{16, 3}, {18, 5}, {12, 7}, {6, 10}, {2, 15}, {1, 30}});
  if (edge.add) draft.statementsLeft = dice.pick({0, 0, 3, 5, 7});
  draft.kernel.launch = chooseLaunch(dice, draft.seesGroup || edge.spins, edge.groups);
  if (draft.seesGroup && !scope.waits && !edge.add && dice.chance(15))
    draft.kernel.launch.local = {1, 1, 1};
  Block& body = draft.kernel.functions.emplace_back().body;

  const Items& items = draft.items =
      addIds(scope, body, !scope.waits && !edge.spins && dice.chance(50));
  const auto makeWork = dice.weighted<Block (*)(Scope&, const Items&)>(
      {{6, elementWiseWork}, {24, loneWork}, {70, generalWork}});
  Block work = edge.add ? generalWork(scope, items) : makeWork(scope, items);
  if (items.boundsCheck) work = {branch(*items.boundsCheck, work)};
  body.insert(body.end(), work.begin(), work.end());
  return std::move(draft.kernel);
}

}  // namespace

Sample generate(uint64_t seed, const EdgeConversions& conversions) {
  Dice seeds(seed);
  const Edge edge = chooseEdge(seeds);
  // The rules of Symbol aim at defined kernels, but the interpreter has the last word.
  while (true) {
    Kernel kernel = draftKernel(seeds.bits(), edge);
    try {
      Buffers expected = interpret(kernel, conversions);
      return {std::move(kernel), std::move(expected)};
    } catch (const Undefined&) {
      continue;
    }
  }
}

}  // namespace weft::random
