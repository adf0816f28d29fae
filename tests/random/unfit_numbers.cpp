// Generates conversions to integers of numbers that may not fit, known to the compiler or not.
#include "random/edge_conversions.h"
#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

// Makes the newest symbol an argument that holds such numbers.
void passEdges(const Scope& scope, Type real) {
  pass(scope);
  const std::vector<Word> operands = edgeOperands(real);
  for (Value& value : scope.draft.kernel.variables[scope.symbols.back().variable].contents) {
    for (Word& word : std::span(value).first(real.width)) word = scope.dice.pick(operands);
  }
}

Expression edgeOperand(Scope scope, Type real) {
  Dice& dice = scope.dice;
  const auto constant = [&] {
    return Expression{.type = real, .word = dice.pick(edgeOperands(real))};
  };
  const int roll = dice.below(100);
  if (roll < 20) return constant();
  if (roll < 35) {
    const Expression first = constant();
    const Expression second = constant();
    return choose(condition(scope, false, 0), first, second);
  }
  if (roll < 50) {
    const Symbol argument = scope.declare(Role::value, real, true);
    passEdges(scope, real);
    return scope.read(argument);
  }
  const Items& items = scope.draft.items;
  const Expression index = dice.chance(60) ? items.id : indexBelow(scope, items.count, false);
  const Symbol table = scope.declareArray(Role::table, real, Space::global, items.count);
  passEdges(scope, real);
  return scope.element(table, index);
}

}  // namespace

void addEdgeConversions(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  for (int count = dice.between(1, 3); count > 0; --count) {
    const unsigned width = dice.pick({1, 1, 1, 1, 2, 3, 4, 8});
    const Type real = {dice.pick({Scalar::f32, Scalar::f32, Scalar::f64}), width};
    const Type integer = {static_cast<Scalar>(dice.below(8)), width};
    const Expression operand = edgeOperand(scope, real);
    const Expression value = scope.read(scope.declare(Role::value, integer, false));
    block.push_back(assign(value, converted(operand, integer)));
    // Widening shows any bits that lie outside the type's range. The way back is a case of its own.
    const Expression wide = converted(value, dice.chance(30) ? real : Type{Scalar::i64, width});
    if (dice.chance(40)) {
      block.push_back(assign(scope.element(addOutput(scope, wide.type, 1), {}), wide));
    } else {
      addObservation(scope, block, wide);
    }
  }
}

}  // namespace weft::random
