// Generates pointers of different types to the same memory, and accesses through each of them.
#include <algorithm>

#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

Type someType(Dice& dice) {
  const Scalar scalar =
      dice.pick({Scalar::u8, Scalar::i16, Scalar::u16, Scalar::i32, Scalar::u32, Scalar::u32,
                 Scalar::i64, Scalar::u64, Scalar::f32, Scalar::f64});
  return {scalar, dice.pick<unsigned>({1, 1, 1, 1, 2, 4})};
}

// Memory with every element set, and the work-item's way to the part that it may use.
struct Stretch {
  Symbol array;
  Expression start;
};

Stretch addStretch(Scope& scope, Block& block, Type type, int64_t length) {
  Dice& dice = scope.dice;
  const Expression zero = literal(intType, 0);
  if (scope.canWait() && dice.chance(65)) {
    const Symbol array = addSharedArrayOf(scope, block, type, length * dice.pick({1, 8}));
    return {array, scope.addressOf(array, zero)};
  }
  if (dice.chance(60)) {
    const Symbol array = addOwnArrayOf(scope, block, Space::privateMemory, type, length);
    return {array, scope.addressOf(array, zero)};
  }
  const Items& items = scope.draft.items;
  Scope inner = scope;
  Symbol buffer = inner.declareArray(Role::scratch, type, Space::global, items.count * length);
  pass(inner);
  buffer.bound = length;
  return {buffer, scope.addressOf(
                      buffer, apply(Op::multiply, {items.id, scope.known(items.id.type, length)}))};
}

Symbol addView(Scope& scope, Block& block, const Stretch& stretch, Type type) {
  const int64_t length = stretch.array.bound * stretch.start.type.bytes() / type.bytes();
  type.pointsInto = scope.dice.chance(25) ? Space::generic : stretch.start.type.pointsInto;
  const Symbol view = scope.declare(stretch.array.role, type, stretch.array.uniform, length);
  block.push_back(assign(scope.read(view), converted(stretch.start, type)));
  return view;
}

void addReadOfAll(const Scope& scope, Block& block, const Symbol& view) {
  Scope inner = scope.nested(false);
  const Expression counter = inner.read(inner.declare(Role::index, intType, true, view.bound));
  Block body;
  addObservation(inner, body, scope.element(view, counter));
  block.push_back(assign(counter, literal(intType, 0)));
  block.push_back(
      countingLoop(counter, scope.known(intType, view.bound), literal(intType, 1), body));
}

}  // namespace

void addPunning(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  std::vector<Type> types(dice.between(2, 3));
  std::ranges::generate(types, [&] { return someType(dice); });
  const unsigned widest = std::ranges::max(types, {}, &Type::bytes).bytes();
  const int64_t length = widest * dice.pick({1, 2, 4, 8}) / types[0].bytes();
  const Stretch stretch = addStretch(scope, block, types[0], length);
  scope.draft.kernel.variables[stretch.array.variable].alignment = widest;

  std::vector<Symbol> views;
  views.reserve(types.size());
  for (const Type type : types) views.push_back(addView(scope, block, stretch, type));
  for (int count = dice.between(1, 3); count > 0; --count) {
    const size_t written = dice.below(views.size());
    const Symbol& read = views[(written + dice.between(1, views.size() - 1)) % views.size()];
    const auto someElement = [&](const Symbol& view) {
      return scope.element(view, indexBelow(scope, view.bound, dice.chance(30)));
    };
    // A compiler that thinks the two types apart would use what it read here again.
    const Expression element = someElement(read);
    if (dice.chance(50)) addObservation(scope, block, element);
    if (read.role == Role::shared) {
      addExchangeOf(scope, block, views[written]);
    } else {
      const Expression target = someElement(views[written]);
      block.push_back(assign(target, expression(scope, target.type, false, 1)));
    }
    if (read.bound <= 16 && dice.chance(40)) {
      addReadOfAll(scope, block, read);
    } else {
      addObservation(scope, block, element);
    }
  }
}

}  // namespace weft::random
