// Generates code as it is written for CPUs: each work-item goes along a row of cells of its own,
// and does the same to each field of a cell.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

// In elements, for all work-items. It keeps the interpreter quick.
constexpr int64_t largestOutput = 6000;

struct Row {
  Type type;
  int64_t cells;
  int64_t fields;
  Symbol input;
  Symbol output;
  // Equal numbers, of which one is added to an index and the other taken off. It wraps in between.
  Expression bias, sameBias;

  Expression place(const Expression& cell, int64_t field) const {
    return apply(Op::add, apply(Op::multiply, cell, fields), field);
  }
  Expression wrapped(const Expression& index) const {
    const Expression biased = applyWrapping(Op::add, converted(index, bias.type), bias);
    return applyWrapping(Op::subtract, biased, sameBias);
  }
};

Row addRow(Scope& scope) {
  Dice& dice = scope.dice;
  const Type type = argumentType(scope).component(0);
  const int64_t fields = dice.pick({1, 1, 2, 2, 3, 4, 5, 8});
  const int64_t most = largestOutput / (scope.draft.items.count * fields);
  const int64_t cells = std::clamp<int64_t>(most, 2, dice.between(2, 70));
  const Symbol input = scope.declareArray(Role::table, type, Space::global, (cells + 2) * fields);
  pass(scope);
  const Type indexType = dice.pick({intType, uintType});
  const int64_t bias = (dice.chance(50) ? int64_t{1} << 31 : 0) - dice.below(cells * fields);
  return {type,
          cells,
          fields,
          input,
          addOutput(scope, type, cells * fields),
          scope.hidden(indexType, bias),
          scope.hidden(indexType, bias)};
}

// The trips read their neighbours' input, and perhaps what an earlier trip wrote.
void addSweep(Scope scope, Block& block, const Row& row, bool readsOutput) {
  Dice& dice = scope.dice;
  const Expression counter = scope.read(scope.declare(Role::index, intType, true, row.cells));
  const Expression cell =
      dice.chance(20) ? apply(Op::subtract, {literal(intType, row.cells - 1), counter}) : counter;
  const int64_t lag = readsOutput ? dice.below(row.cells) * dice.below(2) : 0;
  const bool wraps = dice.chance(50);
  Block body;
  const uint64_t seed = dice.bits();
  for (int64_t field = dice.chance(15); field < row.fields; ++field) {
    // The same rolls make the same statement.
    if (dice = Dice(seed); field == static_cast<int64_t>(seed % 16)) dice.bits();
    const auto operand = [&] {
      if (readsOutput && dice.chance(40) && cell.kind == counter.kind)
        return scope.element(row.output, row.place(apply(Op::subtract, cell, lag), field));
      const Expression index = row.place(apply(Op::add, cell, dice.below(3)), field);
      return scope.element(row.input, wraps ? row.wrapped(index) : index);
    };
    const Expression value = combined(scope, operation(scope, row.type, operand), operand());
    body.push_back(assign(scope.element(row.output, row.place(cell, field)), value));
  }
  // A sum must keep its order.
  const Expression sum = scope.read(scope.declare(Role::value, row.type, false));
  block.push_back(assign(sum, scope.element(row.input, literal(intType, 0))));
  if (dice.chance(25))
    body.push_back(assign(sum, combined(scope, sum, scope.element(row.input, row.place(cell, 0)))));
  if (readsOutput && dice.chance(40)) body = {branch(condition(scope, dice.chance(50)), body)};
  block.push_back(assign(counter, literal(intType, lag)));
  block.push_back(
      countingLoop(counter, scope.known(intType, row.cells), literal(intType, 1), body));
  addObservation(scope, block, sum);
}

// Each cell gets the sum of a part of a table, as for the rows of a sparse matrix. Some are empty.
void addRowSums(Scope scope, Block& block) {
  Dice& dice = scope.dice;
  const Type type = {dice.pick({Scalar::f32, Scalar::f64})};
  const int64_t rows = std::clamp<int64_t>(400 / scope.draft.items.count, 2, dice.between(2, 7));
  const int64_t longest = 64;
  const Symbol lengths = scope.declareArray(Role::table, intType, Space::global, rows);
  pass(scope);
  const Symbol table = scope.declareArray(Role::table, type, Space::global, rows * longest);
  pass(scope);
  const Symbol sums = addOutput(scope, type, rows);
  const Expression row = scope.read(scope.declare(Role::index, intType, true, rows));
  const Expression sum = scope.read(scope.declare(Role::value, type, false));
  const Expression place = scope.read(scope.declare(Role::index, intType, false, rows * longest));
  const Expression first = apply(Op::multiply, row, longest);
  const Expression length =
      dice.chance(25)
          ? scope.known(intType, dice.between(20, longest))
          : apply(Op::subtract, apply(Op::bitAnd, scope.element(lengths, row), longest - 1), 8);

  // A row may go on from its last result, or from that of the row before.
  const int64_t lag = dice.chance(20);
  const bool startsAnew = dice.chance(50);
  const Expression term = operation(scope, type, [&] { return scope.element(table, place); });
  const Block body = {assign(sum, startsAnew ? scope.element(table, row)
                                             : scope.element(sums, apply(Op::subtract, row, lag))),
                      assign(place, first),
                      countingLoop(place, apply(Op::add, {first, length}), literal(intType, 1),
                                   {assign(sum, apply(Op::add, {sum, term}))}),
                      assign(scope.element(sums, row), sum)};
  for (int64_t cell = 0; cell < rows; ++cell)
    block.push_back(assign(scope.element(sums, literal(intType, cell)),
                           scope.element(table, literal(intType, cell))));
  block.push_back(assign(row, literal(intType, lag)));
  block.push_back(countingLoop(row, scope.hidden(intType, rows), literal(intType, 1), body));
}

// The same with one row for each work-item.
void addRowSum(Scope scope, Block& block) {
  Dice& dice = scope.dice;
  const Type type = {dice.pick({Scalar::f32, Scalar::f64})};
  const Items& items = scope.draft.items;
  const int64_t longest = 64;
  const Symbol lengths = scope.declareArray(Role::table, intType, Space::global, items.count);
  pass(scope);
  const Symbol table = scope.declareArray(Role::table, type, Space::global, items.count + longest);
  pass(scope);
  const Expression sum = scope.read(scope.declare(Role::value, type, false));
  const Expression place = scope.read(scope.declare(Role::index, intType, false, table.bound));
  const Expression first = converted(items.id, intType);
  const Expression length =
      apply(Op::subtract, apply(Op::bitAnd, scope.element(lengths, items.id), longest - 1), 8);
  block.push_back(assign(sum, scope.element(table, items.id)));
  block.push_back(assign(place, first));
  block.push_back(countingLoop(place, apply(Op::add, {first, length}), literal(intType, 1),
                               {assign(sum, apply(Op::add, {sum, scope.element(table, place)}))}));
  addObservation(scope, block, sum);
}

// Some fields of a struct are stored, and then all of it is copied.
void addStructCopy(Scope scope, Block& block) {
  Dice& dice = scope.dice;
  const Type type = {Scalar::record};
  const int64_t length = dice.between(2, 5);
  const Symbol array = addOwnArrayOf(scope, block, Space::privateMemory, type, length);
  const auto any = [&] { return scope.element(array, scope.hidden(intType, dice.below(length))); };
  const Expression source = any();
  for (int count = dice.between(1, 4); count > 0; --count) {
    const unsigned field = dice.below(type.components());
    block.push_back(assign(swizzle(dice.chance(75) ? source : any(), {field}),
                           expression(scope, type.component(field), false, 1)));
  }
  const Expression copy = any();
  block.push_back(assign(copy, source));
  addObservation(scope, block, copy);
}

}  // namespace

void addOwnRows(Scope& scope, Block& block) {
  Scope inner = scope.nested(false);
  if (scope.dice.chance(15)) return addRowSum(inner, block);
  if (scope.dice.chance(30)) return addRowSums(inner, block);
  const Row row = addRow(inner);
  for (int sweep = 0, count = scope.dice.between(1, 3); sweep < count; ++sweep)
    addSweep(inner, block, row, sweep > 0);
  if (scope.dice.chance(25)) addStructCopy(inner, block);
}

}  // namespace weft::random
