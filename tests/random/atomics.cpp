// Generates atomic updates of global memory, in ways that leave the same result in any order.
#include "random/expressions.h"
#include "random/indices.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Route = Expression::Route;

Expression update(const Scope& scope, const Symbol& tally, Op op, const Expression& index,
                  const Expression& value) {
  Expression result = atomicUpdate(scope, op, scope.addressOf(tally, index), value);
  if (scope.draft.locksTally) result.route = Route::locked;
  return result;
}

// Who reads which value depends on the order, but the set of values that are read does not.
void addRecordOf(Scope scope, Block& block, const Symbol& tally, const Expression& reading) {
  const Expression kept = scope.read(scope.declare(Symbol::Role::value, reading.type, false));
  block.push_back(assign(kept, reading));
  if (scope.canWait() && scope.dice.chance(50)) block.push_back({Statement::Kind::barrier});
  const Expression mixed =
      apply(Op::rotate, applyWrapping(Op::multiply, kept, literal(kept.type, 0x2f6b1d)), 13);
  block.push_back(
      {Statement::Kind::discard, {update(scope, tally, tally.op, literal(intType, 0), mixed)}});
}

}  // namespace

Expression atomicUpdate(const Scope& scope, Op op, Expression address, Expression value) {
  const Type type = value.type;
  return {
      .kind = Expression::Kind::atomic,
      .type = type,
      .operands = {std::move(address), std::move(value)},
      .op = op,
      .route = scope.dice.weighted<Route>(
          {{4, Route::builtIn}, {1, Route::rereading}, {1, Route::reusing}, {1, Route::unrolled}})};
}

void addAtomic(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  const auto tally = scope.find(Symbol::Role::tally);
  if (!tally) return;
  const Type type = scope.elementTypeOf(*tally);
  const Expression value = expression(scope, type, dice.chance(30), 1);
  const int roll = dice.below(100);
  if (roll < 25) {
    const Expression counter = literal(intType, tally->bound);
    addRecordOf(scope, block, *tally, update(scope, *tally, Op::add, counter, literal(type, 3)));
  } else if (roll < 50) {
    // Whichever work-item comes last, it leaves the same value behind.
    const Expression slot = literal(intType, tally->bound + 1);
    for (const Expression& left : {value, literal(type, 7)})
      addRecordOf(scope, block, *tally, update(scope, *tally, Op::exchange, slot, left));
  } else {
    const Expression bin = indexBelow(scope, tally->bound, dice.chance(50));
    block.push_back({Statement::Kind::discard, {update(scope, *tally, tally->op, bin, value)}});
  }
}

}  // namespace weft::random
