#include "random/tree.h"

namespace weft::random {

using Kind = Expression::Kind;

namespace {

void collect(const Expression& expression, Uses& uses) {
  if (expression.kind == Kind::variable || expression.kind == Kind::address ||
      expression.kind == Kind::pixel) {
    uses.variables.insert(expression.variable);
  }
  if (expression.sampler) uses.variables.insert(*expression.sampler);
  for (const Expression& operand : expression.operands) collect(operand, uses);
}

void collect(const Block& block, Uses& uses) {
  for (const Statement& statement : block) {
    if (statement.kind == Statement::Kind::call) uses.functions.insert(statement.number);
    for (const Expression& expression : statement.expressions) collect(expression, uses);
    for (const Block& inner : statement.blocks) collect(inner, uses);
  }
}

bool isNarrowScalar(Type type) { return type.width == 1 && type.bits() < 32; }

}  // namespace

Size3 Launch::groups() const {
  Size3 count = {1, 1, 1};
  for (int d = 0; d < 3 && local; ++d) count[d] = (global[d] - 1) / (*local)[d] + 1;
  return count;
}

Uses::Uses(const Block& block) { collect(block, *this); }

Expression literal(Type type, int64_t value) { return {.type = type, .word = wordOf(type, value)}; }

Expression query(Query query, unsigned dimension) {
  return {.kind = Kind::query, .type = sizeType, .word = dimension, .query = query};
}

Expression converted(Expression value, Type type) {
  if (value.type == type) return value;
  return {Kind::convert, type, {std::move(value)}};
}

Expression swizzle(Expression value, std::vector<unsigned> components) {
  const Type type = {value.type.component(components[0]).scalar,
                     static_cast<unsigned>(components.size())};
  return {.kind = Kind::swizzle,
          .type = type,
          .operands = {std::move(value)},
          .components = std::move(components)};
}

Expression choose(Expression condition, Expression ifTrue, Expression ifFalse) {
  const Type type = ifTrue.type;
  const bool promotes = !type.isPointer() && !type.isRecord() && isNarrowScalar(type);
  const Type wide = promotes ? intType : type;
  return converted({Kind::choose,
                    wide,
                    {std::move(condition), converted(std::move(ifTrue), wide),
                     converted(std::move(ifFalse), wide)}},
                   type);
}

Expression both(Expression a, Expression b) {
  return {Kind::both, intType, {std::move(a), std::move(b)}};
}

Expression elementAt(Expression address) {
  const Type type = address.type.pointee();
  return {Kind::element, type, {std::move(address)}};
}

Expression apply(Op op, std::vector<Expression> operands) {
  Type type = operands[0].type;
  if (isComparison(op)) {
    type = type.width == 1 ? intType : type.asInteger(true);
  } else if (isInfix(op) && isNarrowScalar(type)) {
    for (Expression& operand : operands) operand = converted(operand, intType);
    return converted(apply(op, std::move(operands)), type);
  }
  return {.kind = Kind::operation, .type = type, .operands = std::move(operands), .op = op};
}

Expression apply(Op op, const Expression& a, int64_t b) {
  return apply(op, {a, literal(a.type, b)});
}

Expression applyWrapping(Op op, Expression a, Expression b) {
  const Type type = a.type;
  Type wrapping = type;
  if (type.isInteger()) wrapping = isNarrowScalar(type) ? uintType : type.asInteger(false);
  return converted(
      apply(op, {converted(std::move(a), wrapping), converted(std::move(b), wrapping)}), type);
}

Statement assign(Expression target, Expression value) {
  return {Statement::Kind::assign, {std::move(target), std::move(value)}};
}

Statement branch(Expression condition, Block ifTrue, Block ifFalse) {
  return {Statement::Kind::branch, {std::move(condition)}, {std::move(ifTrue), std::move(ifFalse)}};
}

Statement barrierFor(Space space) {
  return {.kind = Statement::Kind::barrier, .ordersGlobal = space == Space::global};
}

}  // namespace weft::random
