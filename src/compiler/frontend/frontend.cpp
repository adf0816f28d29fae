#include "compiler/frontend/frontend.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>

#include "compiler/frontend/check_program.h"
#include "compiler/frontend/compile_unit.h"
#include "compiler/frontend/describe_program.h"
#include "compiler/frontend/join_constructors.h"
#include "compiler/frontend/prune_program.h"
#include "compiler/frontend/resolve_indirect_calls.h"
#include "compiler/frontend/special_values.h"
#include "compiler/ir/annotations.h"
#include "compiler/ir/bitcode.h"
#include "compiler/ir/blocks.h"
#include "compiler/ir/reachability.h"
#include "compiler/start_llvm.h"
#include "compiler/target/warm_up.h"
#include "support/settings.h"
#include "support/system.h"

namespace weft {
namespace {

using ModulePointer = std::unique_ptr<llvm::Module>;

// Without a handler, LLVM prints a diagnostic and then, for an error, ends the process.
void logDiagnostic(const llvm::DiagnosticInfo* diagnostic, void* log) {
  auto& stream = *static_cast<llvm::raw_ostream*>(log);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  stream << llvm::LLVMContext::getDiagnosticMessagePrefix(diagnostic->getSeverity()) << ": ";
  diagnostic->print(printer);
  stream << "\n";
}

bool needsLines() { return settings().checks.any(); }

// The settings that change what a job makes of its inputs.
std::string relevantSettings() {
  return serialize(needsLines(), settings().subGroupSize, settings().subGroupsFollowRows);
}

// As a unit holds them, whichever system it is later compiled on.
std::string portableOptions(std::string_view text, cl_int invalidCode) {
  return isWindows ? withSlashesInFolders(text, invalidCode) : std::string(text);
}

// They become a part of the unit, so that its binary means the same without the setting.
void addOptionsOfSetting(SourceUnit& unit, cl_int invalidCode) {
  std::string extra = settings().buildOptions;
  if (extra.empty()) return;
  // Each half must be valid by itself, or the end of one could swallow the start of the other.
  parseCompileOptions(unit.options, invalidCode);
  try {
    extra = portableOptions(extra, invalidCode);
    parseCompileOptions(extra, invalidCode);
  } catch (const Error& error) {
    fail(invalidCode, "in WEFT_BUILD_OPTIONS, {}", error.what());
  }
  unit.options += "\n" + extra;
}

// What a job makes, as the cache holds it.
struct Outcome {
  std::optional<PortableProgram> code;  // Absent if the log has an error.
  std::string log;
  Surroundings surroundings;
};

// Gathers units and binaries into one module, and makes a program of that.
class Job {
 public:
  explicit Job(cl_program_binary_type type)
      : isExecutable_(type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
    context_.setDiscardValueNames(!needsLines());
    context_.setDiagnosticHandlerCallBack(logDiagnostic, &log_);
  }

  void addOnlyUnit(SourceUnit& unit, const CompileOptions& options) {
    const Role role = isExecutable_ ? Role::whole : Role::unknown;
    link(compileUnit({unit, options, role, &outcome_.surroundings}, context_, log_));
  }

  void add(const Binary& input, bool isOnlyInput) {
    const bool isWhole = isOnlyInput && isExecutable_;
    ModulePointer module = read(input.code.bitcode);
    if (module && needsLines() && module->debug_compile_units().empty()) module.reset();
    if (module && (isWhole || !module->getModuleFlag(trimmedFlag))) {
      // The same bytes as before, so that the cache has the same kernels for them.
      if (input.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) code_.bitcode = input.code.bitcode;
      link(std::move(module));
      return;
    }
    module.reset();
    const Role role = isWhole && input.units.size() == 1 ? Role::whole : Role::part;
    for (SourceUnit unit : input.units) {
      const CompileOptions options = parseCompileOptions(unit.options, CL_INVALID_BINARY);
      link(compileUnit({unit, options, role}, context_, log_));
    }
  }

  void flushDenormals() {
    if (!module_) return;
    for (llvm::Function* kernel : kernelsOf(*module_)) kernel->addFnAttr(flushAttribute);
  }

  Outcome finish() {
    if (!hasFailed_ && (!isExecutable_ || makeExecutable())) {
      if (code_.bitcode.empty()) code_.bitcode = bitcodeOf(*module_);
      if (isExecutable_) describeProgram(*module_, code_);
      outcome_.code = std::move(code_);
    }
    return std::move(outcome_);
  }

 private:
  // Returns false if it wrote an error to the log.
  bool makeExecutable() {
    joinConstructors(*module_);
    numberBlocks(*module_);
    pruneProgram(*module_);
    if (resolveIndirectCalls(*module_)) pruneProgram(*module_);
    if (!checkProgram(*module_, log_)) return false;
    honourSpecialValues(*module_);
    return true;
  }

  // Returns null if this release of LLVM cannot use the bitcode.
  ModulePointer read(llvm::StringRef bitcode) {
    auto module = llvm::expectedToOptional(llvm::parseBitcodeFile({bitcode, "program"}, context_));
    return module && !llvm::verifyModule(**module) ? std::move(*module) : nullptr;
  }

  void link(ModulePointer module) {
    if (!module)
      hasFailed_ = true;
    else if (!module_)
      module_ = std::move(module);
    else
      hasFailed_ |= llvm::Linker::linkModules(*module_, std::move(module));
  }

  const bool isExecutable_;
  Outcome outcome_;
  llvm::raw_string_ostream log_{outcome_.log};
  llvm::LLVMContext context_;
  ModulePointer module_;
  PortableProgram code_;
  bool hasFailed_ = false;
};

// Runs a job, unless the cache knows its outcome. `binary` lacks only its code and, if it is made
// from source, the files that this includes.
BuildResult complete(Binary& binary, const DiskCache& cache, const Digest& key,
                     llvm::function_ref<void(Job&)> addInputs) {
  std::optional<Outcome> outcome = cache.load<Outcome>(key);
  if (!outcome || !readAgain(outcome->surroundings, binary.units.front())) {
    const std::jthread helper = warmUpBackend();
    withLlvm([&] {
      Job job(binary.type);
      addInputs(job);
      outcome = job.finish();
    });
    if (!outcome->code) return {nullptr, outcome->log};
    if (!outcome->surroundings.includesClock) cache.store(key, *outcome);
  }
  binary.code = std::move(*outcome->code);
  return {std::make_shared<Binary>(std::move(binary)), outcome->log};
}

// Runs `build`, unless the options hold an error.
BuildResult withWarningsAbout(const WarningOptions& options,
                              llvm::function_ref<BuildResult()> build) {
  if (options.foreign.empty() || options.hidesWarnings) return build();
  std::string log;
  for (const std::string& option : options.foreign)
    log +=
        fmt::format("{}: {} is another vendor's option, and has no effect; this is not portable\n",
                    options.refusesWarnings() ? "error" : "warning", option);
  BuildResult result = options.refusesWarnings() ? BuildResult{} : build();
  result.log.insert(0, log);
  return result;
}

BuildResult fromSource(SourceUnit unit, cl_program_binary_type type, cl_int invalidOptionsCode,
                       const DiskCache& cache) {
  unit.options = portableOptions(unit.options, invalidOptionsCode);
  addOptionsOfSetting(unit, invalidOptionsCode);
  const CompileOptions options = parseCompileOptions(unit.options, invalidOptionsCode);
  const Digest key = cacheKey("source", relevantSettings(), type, unit);
  Binary binary{type};
  binary.units.push_back(std::move(unit));
  return withWarningsAbout(options, [&] {
    return complete(binary, cache, key,
                    [&](Job& job) { job.addOnlyUnit(binary.units.front(), options); });
  });
}

BuildResult fromBinaries(std::span<const Binary* const> inputs, cl_program_binary_type type,
                         bool flushesDenormals, const DiskCache& cache) {
  Binary binary{type};
  std::vector<Digest> digests;
  for (const Binary* input : inputs) {
    llvm::append_range(binary.units, input->units);
    digests.push_back(digestOf(serialize(input->type, input->code.bitcode, input->units)));
  }
  // For a later release, which compiles the units again.
  if (flushesDenormals)
    for (SourceUnit& unit : binary.units) unit.options += " -cl-denorms-are-zero";
  const Digest key = cacheKey("link", relevantSettings(), type, digests, flushesDenormals);
  return complete(binary, cache, key, [&](Job& job) {
    for (const Binary* input : inputs) job.add(*input, inputs.size() == 1);
    if (flushesDenormals) job.flushDenormals();
  });
}

}  // namespace

BuildResult buildSource(SourceUnit unit, const DiskCache& cache) {
  return fromSource(std::move(unit), CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_BUILD_OPTIONS,
                    cache);
}

BuildResult compileSource(SourceUnit unit, const DiskCache& cache) {
  return fromSource(std::move(unit), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                    CL_INVALID_COMPILER_OPTIONS, cache);
}

BuildResult linkBinaries(std::span<const std::shared_ptr<const Binary>> inputs,
                         std::string_view options, const DiskCache& cache) {
  const LinkOptions parsed = parseLinkOptions(options);
  const cl_program_binary_type type =
      parsed.createsLibrary ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  std::vector<const Binary*> pointers;
  for (const auto& input : inputs) pointers.push_back(input.get());
  return withWarningsAbout(
      parsed, [&] { return fromBinaries(pointers, type, parsed.flushesDenormals, cache); });
}

BuildResult buildBinary(const Binary& binary, std::string_view options, const DiskCache& cache) {
  constexpr cl_int invalid = CL_INVALID_BUILD_OPTIONS;
  return withWarningsAbout(parseCompileOptions(portableOptions(options, invalid), invalid), [&] {
    return fromBinaries(std::array{&binary}, CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                        /*flushesDenormals=*/false, cache);
  });
}

}  // namespace weft
