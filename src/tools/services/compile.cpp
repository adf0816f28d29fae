#include "tools/services/compile.h"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>

#include "compiler/frontend/frontend.h"
#include "runtime/launch/local_size.h"
#include "support/limits.h"
#include "tools/cli/file_contents.h"
#include "tools/offline/kernel_text.h"
#include "tools/offline/program_file.h"
#include "tools/offline/supposed_launch.h"
#include "tools/services/program_binary.h"

namespace weft {
namespace {

using namespace compile_options;

std::optional<Size3> sizeIn(const Arguments& arguments, const Option& option, size_t most) {
  const std::optional<std::string> text = arguments[option];
  if (!text) return std::nullopt;
  Size3 size = {1, 1, 1};
  const char* next = text->c_str();
  for (size_t left = most; size_t& length : size) {
    const auto [end, error] = std::from_chars(next, text->c_str() + text->size(), length);
    if (error != std::errc() || length == 0 || length > left) break;
    if (*end == '\0') return size;
    if (*end != 'x' && *end != ',') break;
    left /= length;
    next = end + 1;
  }
  throw Stop(exitBadUsage,
             fmt::format("{} takes up to three positive numbers, such as 64x4, whose product is at "
                         "most {}",
                         option.name, most));
}

CpuLevel levelIn(const Arguments& arguments) {
  if (!arguments.has(cpu)) return std::max(cpuLevel(), baselineLevel);
  const std::optional<CpuLevel> level = cpuLevelNamed(*arguments[cpu]);
  if (level < baselineLevel) throw Stop(exitBadUsage, fmt::format("--cpu takes {}", levelChoices));
  return *level;
}

// What is printed for each kernel.
struct TextForm {
  const char* comment;
  std::string (*textOf)(const KernelChoice&);
};

// None for a program binary.
std::optional<TextForm> textFormIn(const Arguments& arguments) {
  if (arguments.has(explained)) {
    if (arguments.has(emit)) throw Stop(exitBadUsage, "--explain and --emit exclude each other");
    return TextForm{"", [](const KernelChoice& choice) { return explain(choice).text(); }};
  }
  const std::string form = arguments[emit].value_or("binary");
  if (form == "ir") return TextForm{"; ", irOf};
  if (form == "asm") return TextForm{"# ", assemblyOf};
  if (form != "binary") throw Stop(exitBadUsage, "--emit takes binary, ir or asm");
  for (const Option& option : {kernelWanted, global, local, cpu})
    if (arguments.has(option))
      throw Stop(exitBadUsage, fmt::format("a binary serves every kernel, launch and processor, so "
                                           "{} needs --explain, --emit ir or --emit asm",
                                           option.name));
  return std::nullopt;
}

std::string textOfKernels(const PortableProgram& program, const TextForm& form,
                          const Arguments& arguments) {
  const Size3 globalSize =
      sizeIn(arguments, global, size_t{1} << 48).value_or(SupposedLaunch::usualGlobalSize);
  const std::optional<Size3> localSize = sizeIn(arguments, local, limits::workGroupSize);
  const CpuLevel level = levelIn(arguments);
  const size_t first = findKernel(program, arguments[kernelWanted].value_or(""));
  const size_t end = arguments.has(kernelWanted) ? first + 1 : program.kernels.size();

  std::vector<std::string> texts;
  for (size_t index = first; index < end; ++index) {
    const KernelInfo& kernel = program.kernels[index];
    if (localSize && kernel.requiredLocalSize && localSize != kernel.requiredLocalSize)
      throw Stop(exitBadUsage, fmt::format("kernel {} requires a local size of {}", kernel.name,
                                           fmt::join(*kernel.requiredLocalSize, "x")));
    SupposedLaunch launch = {globalSize, localSize.value_or(chooseLocalSize(kernel, globalSize))};
    launch.waits = mayWait({program, index, keyFor(kernel, launch), level});
    texts.push_back(fmt::format("{}Kernel {}, on {}, for a global size of {} in groups of {}.\n{}",
                                form.comment, kernel.name, nameOf(level),
                                fmt::join(launch.globalSize, "x"), fmt::join(launch.localSize, "x"),
                                form.textOf({program, index, keyFor(kernel, launch), level})));
  }
  return fmt::format("{}", fmt::join(texts, "\n"));
}

std::string binaryPathFor(const std::filesystem::path& input) {
  if (input.extension() == ".bin") return input.filename().string() + ".bin";
  return input.filename().replace_extension(".bin").string();
}

}  // namespace

int compileFile(const Arguments& arguments) {
  if (arguments.operands.empty()) throw Stop(exitBadUsage, "no file is given");
  const std::string& input = arguments.operands[0];
  const std::optional<TextForm> form = textFormIn(arguments);
  const std::string destination = arguments[output].value_or(form ? "-" : binaryPathFor(input));
  if (std::error_code absent; std::filesystem::equivalent(input, destination, absent))
    throw Stop(exitBadUsage, fmt::format("the result would overwrite {}", input));
  SourceUnit unit = readUnit(input, arguments[buildOptions].value_or(""));
  if (arguments.has(explained)) unit.options += " -gline-tables-only";

  const BuildResult built = buildSource(unit);
  fmt::print(stderr, "{}", built.log);
  if (!built.binary) return exitFailure;
  writeOutput(destination, form ? textOfKernels(built.binary->code, *form, arguments)
                                : programBinaryOf(*built.binary));
  return exitSuccess;
}

}  // namespace weft
