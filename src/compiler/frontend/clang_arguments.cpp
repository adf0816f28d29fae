#include "compiler/frontend/clang_arguments.h"

#include <fmt/format.h>

#include "compiler/features.h"
#include "compiler/frontend/lax_declarations.h"
#include "compiler/frontend/rare_builtins.h"
#include "compiler/frontend/source_files.h"
#include "compiler/versions/clang_options.h"
#include "support/settings.h"
#include "support/system.h"

namespace weft {
namespace {

constexpr const char* fixedArguments[] = {
    "-triple=spir64-unknown-unknown", "-fdeclare-opencl-builtins",
    // No pass runs here. The level makes Clang emit alias information and lifetimes.
    "-O2", noPointerTbaa, "-ffp-contract=on", "-cl-fp32-correctly-rounded-divide-sqrt",
    // A function named like one of the C library's is the program's own.
    "-fno-builtin",
    // Kernels pass unset values to collectives, which must not make the path to them unreachable.
    "-no-enable-noundef-analysis",
    // Nor must a conversion that is out of range, or a function that ends without its `return`.
    "-fno-strict-float-cast-overflow", "-fno-strict-return",
    // A loop with no effect may be waiting for another work-item.
    "-fno-finite-loops",
    // A program that names these gets them, whatever its options.
    "-Wno-nan-infinity-disabled",
    // The names of arguments also serve error messages.
    "-cl-kernel-arg-info", "-nostdsysteminc", "-nobuiltininc", "-disable-pragma-debug-crash",
    "-ferror-limit", "20", "-Wno-unknown-warning-option"};

// Version 1.0 would bring blocks, which the language lacks, so it is compiled as 2021. No kernel
// could see what the destructor of a program-scope object does.
constexpr const char* cxxArguments[] = {"-xclcpp", "-cl-std=CLC++2021", "-fno-rtti",
                                        noStaticDestructors};

// Modern C forbids these, but the compilers of GPU drivers accept them.
constexpr const char* laxWarnings[] = {"implicit-int", "incompatible-pointer-types",
                                       "int-conversion", "return-mismatch"};

// Clang knows no 3.1, and 2.0 is 3.0 with all its features. Both are compiled as 3.0.
unsigned clangVersion(const CompileOptions& options) {
  return options.languageVersion >= 200 ? 300 : options.languageVersion;
}

bool isInLanguage(const Feature& feature, const CompileOptions& options) {
  if (feature.name == "__opencl_c_device_enqueue" && options.cxxVersion != 0) return false;
  return feature.kind == Feature::Kind::languageExtension ||
         (feature.kind == Feature::Kind::languageFeature && clangVersion(options) == 300);
}

}  // namespace

std::vector<std::string> clangArguments(const CompileOptions& options) {
  std::vector<std::string> arguments(std::begin(fixedArguments), std::end(fixedArguments));
  if (options.cxxVersion != 0) {
    llvm::append_range(arguments, cxxArguments);
  } else {
    const unsigned version = clangVersion(options);
    arguments.emplace_back("-xcl");
    arguments.push_back(fmt::format("-cl-std=CL{}.{}", version / 100, version / 10 % 10));
  }

  std::string extensions = "-cl-ext=-all";
  for (const Feature& feature : features())
    if (isInLanguage(feature, options)) extensions.append(",+").append(feature.name);
  arguments.push_back(extensions);

  arguments.push_back(("-I" + programFolder).str());
  for (const std::string& folder : options.includeFolders)
    if (!folder.empty()) arguments.insert(arguments.end(), {"-I", folder});
  arguments.emplace_back("-I.");
  if (isWindows) arguments.push_back(("-I" + rootFolder).str());

  if (options.keepsLines || settings().checks.any())
    arguments.insert(arguments.end(),
                     {"-debug-info-kind=line-tables-only", "-dwarf-version=5", "-gembed-source"});
  // The end of a variable's lifetime would be code for a debugger to stop at.
  if (options.isForDebugger)
    arguments.insert(arguments.end(), {"-debug-info-kind=limited", "-disable-lifetime-markers"});
  if (!options.assumesStrictAliasing) arguments.emplace_back("-relaxed-aliasing");
  if (options.warningsAreErrors) {
    arguments.emplace_back("-Werror");
  } else {
    for (const char* warning : laxWarnings)
      arguments.push_back(fmt::format("-Wno-error={}", warning));
  }
  if (options.hidesWarnings) arguments.emplace_back("-w");
  llvm::append_range(arguments, options.clangFlags);
  return arguments;
}

std::string preamble(const CompileOptions& options, const Allowances& allowances) {
  std::string text = "# 1 \"<built-in>\" 1 3\n";
  const auto define = [&](std::string_view name, unsigned value) {
    fmt::format_to(std::back_inserter(text), "#undef {0}\n#define {0} {1}\n", name, value);
  };
  define("__OPENCL_VERSION__", 310);
  if (options.cxxVersion != 0)
    define("__OPENCL_CPP_VERSION__", options.cxxVersion);
  else
    define("__OPENCL_C_VERSION__", options.languageVersion);
  define("CL_VERSION_3_1", 310);
  define("__IMAGE_SUPPORT__", 1);
  // Clang defines only the macros that it knows, and most of those only from OpenCL C 2.0 on.
  for (const Feature& feature : features())
    if (isInLanguage(feature, options)) define(feature.name, 1);
  // The sub-group extensions build on these functions, so older versions get them too.
  define("__opencl_subgroup_builtins", 1);

  const auto include = [&](llvm::StringRef path) { text += ("#include \"" + path + "\"\n").str(); };
  include(preludePath);
  text += headerCorrections;
  if (allowances.rareBuiltins) include(rareBuiltinsPath);
  if (allowances.genericPointers) include(genericBuiltinsPath);
  if (allowances.halves) text += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  if (allowances.changesDeclarations()) text += laxDeclarationsPragma;
  text += "# 1 \"<built-in>\" 2\n";
  return text + "# 1 \"<command line>\" 1\n" + options.macros + "# 1 \"<built-in>\" 2\n";
}

}  // namespace weft
