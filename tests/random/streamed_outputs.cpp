// Generates buffers that start at a cache line and are only written, from one end to the other.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {

void addStreamedOutputs(Scope& scope, Block& block) {
  constexpr int64_t cacheLine = 64;
  Dice& dice = scope.dice;
  const Items& items = scope.draft.items;
  for (int count = dice.between(1, 2); count > 0; --count) {
    const Type type = argumentType(scope);
    const int64_t slots = dice.pick({1, 1, 1, 2});
    const int64_t shift = dice.pick({0, 0, 0, 16, 3});
    Scope inner = scope;
    const Symbol buffer = inner.declareArray(Symbol::Role::scratch, type, Space::global,
                                             items.count * slots + shift + cacheLine);
    pass(inner);
    scope.draft.kernel.variables[buffer.variable].alignment = cacheLine;
    const auto store = [&](int64_t slot) {
      const Expression index = apply(Op::add, apply(Op::multiply, items.id, slots), shift + slot);
      return assign(scope.element(buffer, index), expression(scope, type, false, dice.below(2)));
    };
    for (int64_t slot = 0; slot < slots; ++slot) block.push_back(store(slot));
    // A masked store cannot be streamed, and must still land after the one that was.
    if (dice.chance(30)) block.push_back(branch(condition(scope, false), {store(0)}));
  }
}

}  // namespace weft::random
