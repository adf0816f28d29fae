#include "random/expression_text.h"

#include <fmt/format.h>

#include <cmath>

namespace weft::random {
namespace {

using fmt::format;

// The name of an operator within that of an atomic or a collective function.
const char* suffixOf(Op op) {
  switch (op) {
    case Op::add: return "add";
    case Op::subtract: return "sub";
    case Op::bitAnd: return "and";
    case Op::bitOr: return "or";
    case Op::bitXor: return "xor";
    default: return spellingOf(op);
  }
}

std::string queryText(Query query, Word dimension) {
  constexpr std::array names = {"global_id",     "local_id",           "group_id",
                                "global_size",   "local_size",         "num_groups",
                                "global_offset", "global_linear_id",   "local_linear_id",
                                "sub_group_id",  "sub_group_local_id", "num_sub_groups"};
  // The functions of sub-groups give a uint, and every query is a size_t.
  if (query >= Query::subGroupId)
    return format("((size_t)get_{}())", names[static_cast<int>(query)]);
  return format("get_{}({})", names[static_cast<int>(query)],
                query < Query::globalLinearId ? std::to_string(dimension) : "");
}

std::string operationText(Op op, const std::vector<std::string>& parts) {
  if (isInfix(op)) return format("({} {} {})", parts[0], spellingOf(op), parts[1]);
  if (op != Op::selectIfLess) return format("{}({})", spellingOf(op), fmt::join(parts, ", "));
  return format("select({}, {}, {} < {})", parts[0], parts[1], parts[2], parts[3]);
}

std::string atomicText(const Expression& atomic, const std::string& address,
                       const std::string& value) {
  using enum Expression::Route;
  if (atomic.route == builtIn)
    return format("atomic_{}({}, {})", suffixOf(atomic.op), address, value);
  // Unlike a signed sum, an atomic one wraps.
  const std::string next =
      atomic.op == Op::exchange
          ? "operand"
          : operationText(atomic.op, {isInfix(atomic.op) ? "(uint)old" : "old", "operand"});
  const std::string attempt = format("atomic_cmpxchg(place, old, {})", next);
  std::string steps = format("LOCKED(old = *place; *place = {})", next);
  if (atomic.route == rereading) steps = format("do old = *place; while ({} != old)", attempt);
  if (atomic.route == reusing) steps = format("while ((found = {}) != old) old = found", attempt);
  if (atomic.route == unrolled)
    steps = format(
        "old = *place; if ((found = {0}) != old) do old = found; while ((found = {0}) != old)",
        attempt);
  return format("({{ {}{} place = {}; {} operand = {}, old = 0, found; {}; old; }})",
                atomic.route == locked ? "" : "volatile ", atomic.operands[0].type.name(), address,
                atomic.type.name(), value, steps);
}

std::string swizzleText(const Expression& swizzle) {
  const Type whole = swizzle.operands[0].type;
  const std::vector<unsigned>& components = swizzle.components;
  if (swizzle.word == 1 && whole.width <= 4) {
    std::string letters;
    for (const unsigned component : components) letters += "xyzw"[component];
    return letters;
  }
  if (swizzle.word == 1 && 2 * components.size() == whole.width) {
    const bool isFirst = components[0] == 0;
    if (components[1] - components[0] == 2) return isFirst ? "even" : "odd";
    return isFirst ? "lo" : "hi";
  }
  return format("{}{:x}", whole.isRecord() ? 'm' : 's', fmt::join(components, ""));
}

// The end of the name of read_image and write_image.
const char* imageSuffixOf(Type color) {
  if (color.isFloat()) return "f";
  return color.isSigned() ? "i" : "ui";
}

}  // namespace

std::string ExpressionPrinter::assignment(const Expression& target,
                                          const std::string& value) const {
  if (target.kind == Expression::Kind::pixel)
    return format("write_image{}({}, {})", imageSuffixOf(target.type), pixelArguments(target),
                  value);
  if (target.kind != Expression::Kind::vector) return format("{} = {}", text(target), value);
  return format("vstore{}({}, 0, {})", target.type.width, value, text(target.operands[0]));
}

std::vector<std::string> ExpressionPrinter::texts(
    const std::vector<Expression>& expressions) const {
  std::vector<std::string> result;
  result.reserve(expressions.size());
  for (const Expression& expression : expressions) result.push_back(text(expression));
  return result;
}

std::string ExpressionPrinter::pixelArguments(const Expression& pixel) const {
  std::vector<std::string> coordinates = texts(pixel.operands);
  if (coordinates.size() == 3) coordinates.emplace_back("0");
  const Type type = {pixel.operands[0].type.scalar, static_cast<unsigned>(coordinates.size())};
  return format("{}, {}({})({})", kernel_.variables[pixel.variable].name,
                pixel.sampler ? kernel_.variables[*pixel.sampler].name + ", " : "", type.name(),
                fmt::join(coordinates, ", "));
}

// Something that can be indexed, for the variable that an address starts from.
std::string ExpressionPrinter::base(const Expression& address) const {
  const Variable& variable = kernel_.variables[address.variable];
  const bool isPlain = variable.length == 0 && !variable.type.isPointer();
  return isPlain ? format("(&{})", variable.name) : variable.name;
}

std::string ExpressionPrinter::text(const Expression& expression) const {
  using enum Expression::Kind;
  if (expression.kind == element && expression.operands[0].kind == address) {
    const Expression& place = expression.operands[0];
    return format("{}[{}]", base(place), text(place.operands[0]));
  }
  const std::string type = expression.type.name();
  const std::vector<std::string> parts = texts(expression.operands);
  switch (expression.kind) {
    case literal: return literalText(expression.type, expression.word);
    case query: return queryText(expression.query, expression.word);
    case variable: return kernel_.variables[expression.variable].name;
    case address: return format("({} + {})", base(expression), parts[0]);
    case element: return format("(*{})", parts[0]);
    case vector: return format("vload{}(0, {})", expression.type.width, parts[0]);
    case swizzle: return format("{}.{}", parts[0], swizzleText(expression));
    case subscript: return format("{}[{}]", parts[0], parts[1]);
    case pixel:
      return format("read_image{}({})", imageSuffixOf(expression.type), pixelArguments(expression));
    case compose:
      if (expression.type.isRecord()) return format("((Record){{{}}})", fmt::join(parts, ", "));
      return format("(({})({}))", type, fmt::join(parts, ", "));
    case operation: return operationText(expression.op, parts);
    case convert:
      if (expression.type.width == 1 || expression.type.isPointer()) {
        return format("(({}){})", type, parts[0]);
      }
      return format("convert_{}({})", type, parts[0]);
    case saturate: return format("convert_{}_sat({})", type, parts[0]);
    case reinterpret: return format("as_{}({})", type, parts[0]);
    case choose: return format("({} ? {} : {})", parts[0], parts[1], parts[2]);
    case both: return format("({} && {})", parts[0], parts[1]);
    case either: return format("({} || {})", parts[0], parts[1]);
    case atomic: return atomicText(expression, parts[0], parts[1]);
  }
  return {};
}

std::string collectiveText(const Collective& collective, const std::string& value,
                           const std::string& lane) {
  using Fold = Collective::Fold;
  constexpr std::array folds = {"reduce",    "scan_inclusive", "scan_exclusive",
                                "broadcast", "shuffle",        "ballot"};
  const std::string name = format("{}_group_{}", collective.wholeGroup ? "work" : "sub",
                                  folds[static_cast<int>(collective.fold)]);
  switch (collective.fold) {
    case Fold::broadcast:
    case Fold::shuffle: return format("{}({}, {} % get_sub_group_size())", name, value, lane);
    case Fold::ballot: return format("{}({} & 1).x", name, value);
    default: return format("{}_{}({})", name, suffixOf(collective.op), value);
  }
}

std::string literalText(Type type, Word word) {
  if (type.width > 1)
    return format("(({})({}))", type.name(), literalText(type.component(0), word));
  if (type.isFloat() && std::isnan(realOf(word))) return format("(({})NAN)", type.name());
  if (type.isFloat() && std::isinf(realOf(word)))
    return format("(({}){}INFINITY)", type.name(), realOf(word) < 0 ? "-" : "");
  const auto integer = static_cast<int64_t>(word);
  switch (type.scalar) {
    case Scalar::f32: return format("({:#}f)", static_cast<float>(realOf(word)));
    case Scalar::f64: return format("({:#})", realOf(word));
    case Scalar::u32: return format("{}u", word);
    case Scalar::u64: return format("{}ul", word);
    default: break;
  }
  if (type == intType && integer >= 0) return format("{}", integer);
  if (integer == INT64_MIN) return "LONG_MIN";
  return format("(({}){})", type.name(), integer);
}

}  // namespace weft::random
