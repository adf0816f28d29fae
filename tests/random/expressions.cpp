#include "random/expressions.h"

#include "random/indices.h"

namespace weft::random {
namespace {

using Kind = Expression::Kind;
using Role = Symbol::Role;

// A vector or a record, made a component at a time.
Expression composed(Type type, const std::function<Expression(Type)>& component) {
  Expression result = {Kind::compose, type};
  for (unsigned i = 0; i < type.components(); ++i)
    result.operands.push_back(component(type.component(i)));
  return result;
}

Expression constant(const Scope& scope, Type type) {
  if (type.isRecord() || (type.width > 1 && type.width <= 4)) {
    return composed(type, [&](Type component) { return constant(scope, component); });
  }
  return {.type = type, .word = scope.dice.word(type)};
}

Expression arrayRead(const Scope& scope, const Symbol& array, bool uniform) {
  Dice& dice = scope.dice;
  const Type type = scope.elementTypeOf(array);
  uniform = uniform || dice.chance(20);
  const bool isContiguous = array.role != Role::output;
  if (isContiguous && type.components() == 1 && array.bound >= 4 && dice.chance(10)) {
    const unsigned width = dice.between(2, 4);
    const Expression first = indexBelow(scope, array.bound - width + 1, uniform);
    return {Kind::vector, {type.scalar, width}, {scope.addressOf(array, first)}};
  }

  const Ranged index = rangedInteger(scope, dice.indexType(), uniform, dice.pick({0, 1, 1, 2}));
  if (index.isWithin(array.bound) || dice.chance(60)) {
    return scope.element(array, fitted(scope, index, array.bound));
  }
  const Type indexType = index.value.type;
  Expression inside = apply(Op::less, {index.value, scope.known(indexType, array.bound)});
  if (index.low < 0 && indexType.isSigned()) {
    inside = {Kind::both,
              intType,
              {apply(Op::lessOrEqual, {literal(indexType, 0), index.value}), inside}};
  }
  return choose(inside, scope.element(array, index.value), constant(scope, type));
}

Expression workItemValue(const Scope& scope, bool uniform) {
  std::vector<Query> queries = {Query::globalSize, Query::globalOffset};
  if (!uniform)
    queries.insert(queries.end(), {Query::globalId, Query::globalId, Query::globalLinearId});
  if (scope.draft.seesGroup) {
    queries.insert(queries.end(), {Query::groupId, Query::localSize, Query::groupCount});
    if (!uniform) queries.insert(queries.end(), {Query::localId, Query::localLinearId});
  }
  return query(scope.dice.pick(queries), scope.dice.pick({0, 0, 1, 2}));
}

Expression leaf(const Scope& scope, Type type, bool uniform) {
  Dice& dice = scope.dice;
  const auto isReadable = [&](const Symbol& symbol) {
    return symbol.role != Role::tally && (symbol.uniform || !uniform);
  };
  std::optional<Symbol> symbol;
  if (dice.chance(60)) {
    symbol = scope.find([&](const Symbol& candidate) {
      return isReadable(candidate) && scope.elementTypeOf(candidate) == type;
    });
  }
  if (!symbol) symbol = scope.find(isReadable);

  if (!symbol || dice.chance(12)) return constant(scope, type);
  if (dice.chance(6)) return coerced(scope, workItemValue(scope, uniform), type);
  const bool isArray = symbol->role != Role::value && symbol->role != Role::index;
  return coerced(scope, isArray ? arrayRead(scope, *symbol, uniform) : scope.read(*symbol), type);
}

Expression division(const Scope& scope, const Expression& a, const Expression& b) {
  Dice& dice = scope.dice;
  const Op op = dice.pick({Op::divide, Op::remainder});
  if (dice.chance(30)) return apply(op, a, dice.pick({2, 3, 7, 10, 16, 100}));
  if (a.type.width == 1 && dice.chance(60)) {
    // Lanes that are switched off hold the divisors that would trap.
    return choose(apply(Op::less, {literal(b.type, 0), b}), apply(op, {a, b}), literal(a.type, 1));
  }
  return apply(op, {a, apply(Op::bitOr, a.type.isSigned() ? apply(Op::bitAnd, b, 127) : b, 1)});
}

Expression integerOperation(const Scope& scope, const std::function<Expression()>& operand) {
  Dice& dice = scope.dice;
  const Expression a = operand();
  if ((a.type == intType || a.type == uintType) && dice.chance(5)) {
    const Op dot = a.type == uintType ? Op::dotUnsigned : dice.pick({Op::dotSigned, Op::dotMixed});
    return apply(dot, {a, operand()});
  }
  // No vector instruction gives this product.
  if (a.type.bits() == 64 && dice.chance(20)) return apply(Op::mulHi, {a, operand()});
  switch (dice.below(10)) {
    case 0: return division(scope, a, operand());
    case 1: return apply(dice.pick({Op::popcount, Op::clz, Op::ctz}), {a});
    case 2:
      return apply(dice.pick({Op::min, Op::max, Op::mulHi, Op::addSat, Op::rotate}),
                   {a, operand()});
    case 3:
      return apply(Op::shiftRight,
                   {a, dice.chance(50) ? operand() : literal(a.type, dice.below(8))});
    case 4:
      return applyWrapping(Op::shiftLeft, a,
                           dice.chance(50) ? operand() : literal(a.type, dice.below(8)));
    case 5: return apply(dice.pick({Op::bitAnd, Op::bitOr}), {a, operand()});
    default: return combined(scope, a, operand());
  }
}

Expression floatOperation(const Scope& scope, const std::function<Expression()>& operand) {
  const Expression a = operand();
  switch (scope.dice.below(10)) {
    case 0: return apply(Op::divide, {a, operand()});
    case 1: return apply(scope.dice.pick({Op::fabs, Op::floor}), {a});
    case 2: return apply(Op::sqrt, {apply(Op::fabs, {a})});
    case 3: return apply(Op::fma, {a, operand(), operand()});
    default: return combined(scope, a, operand());
  }
}

// From floating point to integer.
Expression truncated(const Scope& scope, const Expression& real, Type type) {
  if (type.width > 1 || !type.isSigned() || scope.dice.chance(60))
    return {Kind::saturate, type, {real}};
  const Expression fits = apply(Op::less, apply(Op::fabs, {real}), 127);
  return choose(fits, converted(real, type), literal(type, 3));
}

}  // namespace

Expression expression(const Scope& scope, Type type, bool uniform, int depth) {
  Dice& dice = scope.dice;
  uniform = uniform || dice.chance(10);
  if (depth == 0 || dice.chance(20)) return leaf(scope, type, uniform);

  const auto operand = [&] { return expression(scope, type, uniform, depth - 1); };
  const int roll = dice.below(100);
  if (roll < 10) return choose(condition(scope, uniform, 0), operand(), operand());
  if (roll < 18)
    return coerced(scope, expression(scope, dice.pick(scope.draft.palette), uniform, depth - 1),
                   type);
  if (type.isRecord() || (roll < 28 && type.width > 1 && type.width <= 4)) {
    return composed(type, [&](Type component) { return leaf(scope, component, uniform); });
  }
  if (roll < 36 && type.width > 1)
    return apply(Op::selectIfLess, {operand(), operand(), operand(), operand()});
  if (roll < 40 && type == type.asInteger(true) && (type.width > 1 || type == intType)) {
    return apply(dice.pick({Op::less, Op::equal}), {operand(), operand()});
  }
  return operation(scope, type, operand);
}

Expression operation(const Scope& scope, Type type, const std::function<Expression()>& operand) {
  return type.isFloat() ? floatOperation(scope, operand) : integerOperation(scope, operand);
}

Expression condition(const Scope& scope, bool uniform, int depth) {
  Dice& dice = scope.dice;
  if (depth > 0 && dice.chance(25)) {
    return {dice.pick({Kind::both, Kind::either}),
            intType,
            {condition(scope, uniform || dice.chance(25), depth - 1),
             condition(scope, uniform, depth - 1)}};
  }
  const Op comparison =
      dice.weighted<Op>({{5, Op::less}, {2, Op::lessOrEqual}, {1, Op::equal}, {1, Op::notEqual}});
  const int roll = dice.below(100);
  if (roll < 45) {
    // Ids and counters give whole packets that agree, and packets that are split.
    const Ranged a = rangedInteger(scope, dice.indexType(), uniform, dice.below(2));
    std::vector<Expression> operands = {a.value,
                                        scope.known(a.value.type, dice.between(a.low, a.high))};
    if (dice.chance(30)) std::swap(operands[0], operands[1]);
    return apply(comparison, operands);
  }
  if (roll < 75) {
    const Expression bits =
        apply(Op::bitAnd, expression(scope, uintType, uniform, depth), dice.pick({1, 2, 3, 7, 31}));
    return apply(dice.pick({Op::equal, Op::notEqual}), bits, 0);
  }
  const Type type = dice.pick(scope.draft.palette).component(0);
  return apply(comparison,
               {expression(scope, type, uniform, depth), expression(scope, type, uniform, 0)});
}

Expression combined(const Scope& scope, const Expression& a, const Expression& b) {
  if (a.type.isRecord()) return choose(condition(scope, true, 0), a, b);
  if (a.type.isInteger() && scope.dice.chance(25)) return apply(Op::bitXor, {a, b});
  return applyWrapping(scope.dice.pick({Op::add, Op::add, Op::subtract, Op::multiply}), a, b);
}

Expression coerced(const Scope& scope, Expression value, Type type) {
  Dice& dice = scope.dice;
  if (value.type == type) return value;
  const auto someComponents = [&](unsigned count) {
    std::vector<unsigned> components(count);
    for (unsigned& component : components) component = dice.below(value.type.components());
    return swizzle(value, components);
  };
  if (value.type.isRecord()) return coerced(scope, someComponents(1), type);
  if (type.isRecord()) {
    Expression record = constant(scope, type);
    Expression& member = record.operands[dice.below(type.components())];
    member = coerced(scope, value, member.type);
    return record;
  }
  if (value.type.width == 1 && type.width > 1) {
    return {Kind::compose, type, {coerced(scope, value, type.component(0))}};
  }
  if (value.type.width != type.width) value = someComponents(type.width);
  return value.type.isFloat() && type.isInteger() ? truncated(scope, value, type)
                                                  : converted(value, type);
}

Expression digestOf(const Scope& scope, const Expression& value) {
  const Type type = value.type;
  if (const unsigned count = type.components(); count > 1) {
    const unsigned first = scope.dice.below(count);
    Expression sum = digestOf(scope, swizzle(value, {first}));
    for (unsigned i = 1; i < std::min(count, 3U); ++i) {
      sum = apply(Op::add, {apply(Op::multiply, sum, 3),
                            digestOf(scope, swizzle(value, {(first + i) % count}))});
    }
    return sum;
  }
  if (type.isFloat()) {
    const Expression number = choose(apply(Op::equal, {value, value}), value, literal(type, 1));
    return digestOf(scope, {Kind::reinterpret, type.asInteger(false), {number}});
  }
  if (type.bits() < 64) return converted(value, uintType);
  return converted(apply(Op::bitXor, {value, apply(Op::shiftRight, value, 32)}), uintType);
}

std::optional<Expression> pointerFor(const Scope& scope, const Symbol& wanted) {
  const Type type = scope.variableOf(wanted).type;
  const auto isOwn = [&](const Symbol& symbol) {
    if (symbol.role == Role::output) {
      return wanted.bound == 1 || (symbol.step.kind == Kind::literal && symbol.step.word == 1);
    }
    return symbol.role == Role::scratch || (symbol.role == Role::value && !symbol.uniform);
  };
  const auto target = scope.find([&](const Symbol& symbol) {
    const Space space = scope.spaceOf(symbol);
    const bool reaches =
        type.pointsInto == space || (type.pointsInto == Space::generic && space != Space::constant);
    const bool suits = symbol.role == wanted.role || (wanted.role != Role::shared && isOwn(symbol));
    return reaches && suits && symbol.bound >= wanted.bound &&
           (symbol.uniform || !wanted.uniform) && scope.elementTypeOf(symbol) == type.pointee();
  });
  if (!target) return std::nullopt;
  const Expression offset = indexBelow(scope, target->bound - wanted.bound + 1, wanted.uniform);
  return converted(scope.addressOf(*target, offset), type);
}

}  // namespace weft::random
