#include "random/scope.h"

namespace weft::random {

Word Dice::word(Type type) {
  if (type.isFloat()) {
    return wordOfReal(type,
                      static_cast<double>(between(-400, 400)) / pick({1.0, 8.0, 10.0, 100.0}));
  }
  const uint64_t signBit = uint64_t{1} << (type.bits() - 1);
  const uint64_t edge = pick<uint64_t>({0, signBit}) + between(-2, 1);
  const uint64_t small = below(12);
  return wordOf(type, weighted<uint64_t>({{4, small}, {1, edge}, {3, bits()}}));
}

Value Dice::value(Type type) {
  Value result{};
  for (unsigned i = 0; i < type.components(); ++i) result[i] = word(type.component(i));
  return result;
}

Scope Scope::nested(bool diverges) const {
  Scope inner = *this;
  inner.level += diverges;
  ++inner.depth;
  return inner;
}

Symbol& Scope::declare(Symbol::Role role, Type type, bool uniform, int64_t bound) {
  constexpr std::array names = {"v", "i", "in", "own", "out", "shared", "tally"};
  const VariableId id = draft.kernel.variables.size();
  const char* name = role == Symbol::Role::value && uniform ? "u" : names[static_cast<int>(role)];
  draft.kernel.variables.push_back({name + std::to_string(id), type});
  symbols.push_back({role, id, bound, uniform, level});
  return symbols.back();
}

Symbol& Scope::declareArray(Symbol::Role role, Type type, Space space, size_t length) {
  const bool uniform = role == Symbol::Role::table || role == Symbol::Role::shared;
  Symbol& symbol = declare(role, type, uniform, length);
  draft.kernel.variables.back().space = space;
  draft.kernel.variables.back().length = length;
  return symbol;
}

std::optional<Symbol> Scope::find(const std::function<bool(const Symbol&)>& accept) const {
  std::vector<const Symbol*> accepted;
  for (const Symbol& symbol : symbols) {
    if (accept(symbol)) accepted.push_back(&symbol);
  }
  if (accepted.empty()) return std::nullopt;
  return *dice.pick(accepted);
}

std::optional<Symbol> Scope::find(Symbol::Role role) const {
  return find([&](const Symbol& symbol) { return symbol.role == role; });
}

const Variable& Scope::variableOf(const Symbol& symbol) const {
  return draft.kernel.variables[symbol.variable];
}

Space Scope::spaceOf(const Symbol& symbol) const {
  const Variable& variable = variableOf(symbol);
  return variable.type.isPointer() ? variable.type.pointsInto : variable.space;
}

Expression Scope::read(const Symbol& symbol) const {
  return {.kind = Expression::Kind::variable,
          .type = variableOf(symbol).type,
          .variable = symbol.variable};
}

Expression Scope::addressOf(const Symbol& symbol, Expression index) const {
  if (symbol.role == Symbol::Role::output) {
    index = symbol.bound == 1
                ? symbol.first
                : apply(Op::add,
                        {symbol.first,
                         apply(Op::multiply, {converted(index, symbol.step.type), symbol.step})});
  }
  Type type = elementTypeOf(symbol);
  type.pointsInto = spaceOf(symbol);
  return {.kind = Expression::Kind::address,
          .type = type,
          .operands = {std::move(index)},
          .variable = symbol.variable};
}

Expression Scope::element(const Symbol& symbol, Expression index) const {
  return elementAt(addressOf(symbol, std::move(index)));
}

Expression Scope::known(Type type, int64_t value) const {
  return dice.chance(55) ? literal(type, value) : hidden(type, value);
}

Expression Scope::hidden(Type type, int64_t value) const {
  std::vector<VariableId>& arguments = draft.kernel.functions[0].parameters;
  if (function != 0 || arguments.size() > 30) return literal(type, value);
  const VariableId id = draft.kernel.variables.size();
  // It may be one component of a vector, among other small numbers.
  const Type passed = {type.scalar, dice.weighted<unsigned>({{8, 1}, {1, 2}, {1, 4}})};
  const unsigned place = dice.below(passed.width);
  Value contents = {};
  for (unsigned i = 0; i < passed.width; ++i)
    contents[i] = wordOf(type, i == place ? value : dice.below(3));
  draft.kernel.variables.push_back(
      {.name = "n" + std::to_string(id), .type = passed, .contents = {contents}});
  arguments.push_back(id);
  const Expression argument = {.kind = Expression::Kind::variable, .type = passed, .variable = id};
  return passed.width == 1 ? argument : swizzle(argument, {place});
}

}  // namespace weft::random
