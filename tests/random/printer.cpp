#include "random/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "random/wait_text.h"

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

std::string imageTypeText(const Image& image) {
  constexpr std::array uses = {"read_only", "write_only", "read_write"};
  constexpr std::array shapes = {"1d", "2d", "3d", "2d_array"};
  return format("{} image{}_t", uses[static_cast<int>(image.use)],
                shapes[static_cast<int>(image.shape)]);
}

std::string samplerText(Sampler sampler) {
  constexpr std::array modes = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
  return format("CLK_ADDRESS_{} | CLK_NORMALIZED_COORDS_{} | CLK_FILTER_NEAREST",
                modes[static_cast<int>(sampler.addressing)],
                sampler.isNormalized ? "TRUE" : "FALSE");
}

// The end of the name of read_image and write_image.
const char* imageSuffixOf(Type color) {
  if (color.isFloat()) return "f";
  return color.isSigned() ? "i" : "ui";
}

class Printer {
 public:
  explicit Printer(const Kernel& kernel) : kernel_(kernel) {}

  std::string print() {
    printLaunch();
    line("#pragma OPENCL FP_CONTRACT OFF");
    line("#define NINE(x) x; x; x; x; x; x; x; x; x");
    std::string members;
    for (size_t i = 0; i < recordMembers.size(); ++i) {
      members += format("{} m{}; ", Type{recordMembers[i]}.name(), i);
    }
    line(format("typedef struct {{ {}}} Record;", members));
    const size_t endOfHead = source_.size();
    printFunction(0);
    // A program with a variable of its own is loaded in another way, so most go without.
    if (source_.find("LOCKED") != std::string::npos)
      source_.insert(
          endOfHead,
          "global atomic_int lock;\n"
          "#define LOCKED(x) while (atomic_exchange(&lock, 1)); x; atomic_store(&lock, 0)\n");
    source_.insert(endOfHead, programScope_);
    return source_;
  }

 private:
  void line(const std::string& text) { source_ += std::string(indent_, ' ') + text + '\n'; }

  void printLaunch() {
    const Launch& launch = kernel_.launch;
    const auto sizes = [&](const Size3& size) {
      return format("{}", fmt::join(std::span(size).first(launch.dimensions), " x "));
    };
    line(format("// global {}, local {}, offset {}", sizes(launch.global),
                launch.local ? sizes(*launch.local) : "NULL", sizes(launch.offset)));
    if (!kernel_.topic.empty()) line(format("// It tries {}.", kernel_.topic));
    if (kernel_.takesPointers) line("// The buffers are passed as SVM pointers.");
    for (const VariableId id : kernel_.functions[0].parameters) {
      const Variable& argument = kernel_.variables[id];
      if (argument.sameAs)
        line(format("// {} = {} + {}", argument.name, kernel_.variables[*argument.sameAs].name,
                    argument.shift));
      if (argument.image)
        line(format("// {} has {} pixels of {}", argument.name,
                    fmt::join(argument.image->size, " x "), argument.type.name()));
      if (argument.sampler) {
        line(format("// {} = {}", argument.name, samplerText(*argument.sampler)));
        continue;
      }
      if (argument.length != 0 || argument.type.components() != 1) continue;
      line(
          format("// {} = {}", argument.name, literalText(argument.type, argument.contents[0][0])));
    }
  }

  static std::string declaration(const Variable& variable, bool isParameter) {
    const std::string type = variable.type.name();
    if (variable.image) return format("{} {}", imageTypeText(*variable.image), variable.name);
    if (variable.sampler) {
      return isParameter
                 ? format("sampler_t {}", variable.name)
                 : format("const sampler_t {} = {}", variable.name, samplerText(*variable.sampler));
    }
    if (variable.length == 0) {
      const bool isOwn = variable.space == Space::privateMemory;
      return format("{}{} {}", isOwn ? "" : qualifierOf(variable.space), type, variable.name);
    }
    if (isParameter) {
      return format("{}{}* {}{}", qualifierOf(variable.space), type,
                    variable.isRestrict ? "restrict " : "", variable.name);
    }
    return format(
        "{}{} {}[{}]{}", qualifierOf(variable.space), type, variable.name, variable.length,
        variable.alignment ? format(" __attribute__((aligned({})))", variable.alignment) : "");
  }

  void printFunction(size_t number) {
    if (!printed_.insert(number).second) return;
    const Function& function = kernel_.functions[number];
    Uses uses(function.body);
    for (const size_t callee : uses.functions) printFunction(callee);

    std::vector<std::string> parameters;
    for (const VariableId id : function.parameters) {
      parameters.push_back(declaration(kernel_.variables[id], true));
      uses.variables.erase(id);
    }
    const std::string head =
        function.result ? format("{} f{}", function.result->name(), number) : "kernel void test";
    line("");
    line(format("{}({}) {{", head, fmt::join(parameters, ", ")));
    for (const VariableId id : uses.variables) {
      const Variable& variable = kernel_.variables[id];
      if (variable.space == Space::global) {
        programScope_ += declaration(variable, false) + ";\n";
      } else {
        line(format("  {};", declaration(variable, false)));
      }
    }
    isInKernel_ = number == 0;
    print(function.body);
    line("}");
  }

  void print(const Block& block) {
    indent_ += 2;
    for (const Statement& statement : block) print(statement);
    indent_ -= 2;
  }

  void print(const Statement& statement) {
    using enum Statement::Kind;
    const std::vector<std::string> parts = texts(statement.expressions);
    switch (statement.kind) {
      case assign: line(assignment(statement.expressions[0], parts[1]) + ";"); break;
      case compound:
        line(format("{} {}= {};", parts[0], spellingOf(statement.op), parts[1]));
        break;
      case discard: line(parts[0] + ";"); break;
      case branch:
        line(format("if ({}) {{", parts[0]));
        print(statement.blocks[0]);
        if (!statement.blocks[1].empty()) line("} else {");
        print(statement.blocks[1]);
        line("}");
        break;
      case dispatch:
        line(format("switch ({}) {{", parts[0]));
        for (size_t i = 0; i < statement.blocks.size(); ++i) {
          line(i < statement.cases.size() ? format("case {}:;", statement.cases[i]) : "default:;");
          print(statement.blocks[i]);
        }
        line("}");
        break;
      case forLoop:
        line(format("for (; {}; {} = {}) {{", parts[0], parts[1], parts[2]));
        print(statement.blocks[0]);
        line("}");
        break;
      case doLoop:
        line("do {");
        print(statement.blocks[0]);
        line(format("}} while ({} = {}, {});", parts[1], parts[2], parts[0]));
        break;
      case breakOut: line("break;"); break;
      case continueLoop: line("continue;"); break;
      case leave: line(parts.empty() ? "return;" : format("return {};", parts[0])); break;
      case label: line(format("label{}:;", statement.number)); break;
      case jump: line(format("goto label{};", statement.number)); break;
      case call: printCall(statement.number, parts); break;
      case barrier:
        line(format("barrier(CLK_LOCAL_MEM_FENCE{});",
                    statement.ordersGlobal ? " | CLK_GLOBAL_MEM_FENCE" : ""));
        break;
      case signal: line(signalText(statement, parts)); break;
      case await:
        programScope_ += waitHelperText(statement);
        line(waitText(statement, parts));
        break;
      case collective:
        line(
            format("{} = {};", parts[0], collectiveText(statement.collective, parts[1], parts[2])));
        break;
    }
  }

  void printCall(size_t function, std::span<const std::string> parts) {
    const std::string call = format("f{}({})", function, fmt::join(parts.subspan(1), ", "));
    // Nested repeats would multiply the private memory that the driver sets aside.
    if (kernel_.functions[function].noInline && isInKernel_)
      line(format("if (get_work_dim() > 3) {{ NINE(NINE({})); }}", call));
    line(format("{} = {};", parts[0], call));
  }

  std::string assignment(const Expression& target, const std::string& value) const {
    if (target.kind == Expression::Kind::pixel)
      return format("write_image{}({}, {})", imageSuffixOf(target.type), pixelArguments(target),
                    value);
    if (target.kind != Expression::Kind::vector) return format("{} = {}", text(target), value);
    return format("vstore{}({}, 0, {})", target.type.width, value, text(target.operands[0]));
  }

  std::vector<std::string> texts(const std::vector<Expression>& expressions) const {
    std::vector<std::string> result;
    result.reserve(expressions.size());
    for (const Expression& expression : expressions) result.push_back(text(expression));
    return result;
  }

  std::string pixelArguments(const Expression& pixel) const {
    std::vector<std::string> coordinates = texts(pixel.operands);
    if (coordinates.size() == 3) coordinates.emplace_back("0");
    const Type type = {pixel.operands[0].type.scalar, static_cast<unsigned>(coordinates.size())};
    return format("{}, {}({})({})", kernel_.variables[pixel.variable].name,
                  pixel.sampler ? kernel_.variables[*pixel.sampler].name + ", " : "", type.name(),
                  fmt::join(coordinates, ", "));
  }

  // Something that can be indexed, for the variable that an address starts from.
  std::string base(const Expression& address) const {
    const Variable& variable = kernel_.variables[address.variable];
    const bool isPlain = variable.length == 0 && !variable.type.isPointer();
    return isPlain ? format("(&{})", variable.name) : variable.name;
  }

  // The result binds as tightly as a postfix expression does.
  std::string text(const Expression& expression) const {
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
        return format("read_image{}({})", imageSuffixOf(expression.type),
                      pixelArguments(expression));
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

  const Kernel& kernel_;
  std::set<size_t> printed_;
  std::string source_;
  std::string programScope_;  // Declarations that go before the functions.
  unsigned indent_ = 0;
  bool isInKernel_ = false;
};

}  // namespace

std::string sourceOf(const Kernel& kernel) { return Printer(kernel).print(); }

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
