#include "random/printer.h"

#include <fmt/format.h>

#include <algorithm>

#include "random/expression_text.h"
#include "random/wait_text.h"

namespace weft::random {
namespace {

using fmt::format;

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

class Printer {
 public:
  explicit Printer(const Kernel& kernel) : kernel_(kernel), expressions_(kernel) {}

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
      if (variable.isVolatile) return format("volatile {} {}", type, variable.name);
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
    const std::vector<std::string> parts = expressions_.texts(statement.expressions);
    switch (statement.kind) {
      case assign: line(expressions_.assignment(statement.expressions[0], parts[1]) + ";"); break;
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

  const Kernel& kernel_;
  ExpressionPrinter expressions_;
  std::set<size_t> printed_;
  std::string source_;
  std::string programScope_;  // Declarations that go before the functions.
  unsigned indent_ = 0;
  bool isInKernel_ = false;
};

}  // namespace

std::string sourceOf(const Kernel& kernel) { return Printer(kernel).print(); }

}  // namespace weft::random
