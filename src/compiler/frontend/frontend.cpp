#include "compiler/frontend/frontend.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>

#include "compiler/frontend/check_program.h"
#include "compiler/frontend/describe_program.h"
#include "compiler/frontend/run_clang.h"
#include "support/large_stack.h"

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

std::string bitcodeOf(const llvm::Module& module) {
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module);
  writer.writeStrtab();
  return {bytes.begin(), bytes.end()};
}

// Gathers units and binaries into one module, and makes a binary of that.
class Job {
 public:
  Job() {
    context_.setDiscardValueNames(true);
    context_.setDiagnosticHandlerCallBack(logDiagnostic, &log_);
  }

  void add(SourceUnit unit, const CompileOptions& options, Includes includes) {
    link(runClang(unit, options, includes, context_, log_));
    binary_.units.push_back(std::move(unit));
  }

  void add(const Binary& input) {
    if (ModulePointer module = read(input.code.bitcode)) {
      link(std::move(module));
      llvm::append_range(binary_.units, input.units);
      return;
    }
    for (const SourceUnit& unit : input.units)
      add(unit, parseCompileOptions(unit.options, CL_INVALID_BINARY), Includes::recorded);
  }

  BuildResult finish(cl_program_binary_type type) {
    const bool isExecutable = type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    if (hasFailed_ || (isExecutable && !checkProgram(*module_, log_))) return {nullptr, logText_};
    binary_.type = type;
    binary_.code.bitcode = bitcodeOf(*module_);
    if (isExecutable) describeProgram(*module_, binary_.code);
    return {std::make_shared<Binary>(std::move(binary_)), logText_};
  }

 private:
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

  std::string logText_;
  llvm::raw_string_ostream log_{logText_};
  llvm::LLVMContext context_;
  ModulePointer module_;
  Binary binary_{};
  bool hasFailed_ = false;
};

BuildResult runJob(cl_program_binary_type type, llvm::function_ref<void(Job&)> addInputs) {
  BuildResult result;
  onLargeStack([&] {
    Job job;
    addInputs(job);
    result = job.finish(type);
  });
  return result;
}

BuildResult fromSource(SourceUnit unit, cl_program_binary_type type, cl_int invalidOptionsCode) {
  const CompileOptions options = parseCompileOptions(unit.options, invalidOptionsCode);
  return runJob(type, [&](Job& job) { job.add(std::move(unit), options, Includes::fromDisk); });
}

}  // namespace

BuildResult buildSource(SourceUnit unit) {
  return fromSource(std::move(unit), CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_BUILD_OPTIONS);
}

BuildResult compileSource(SourceUnit unit) {
  return fromSource(std::move(unit), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                    CL_INVALID_COMPILER_OPTIONS);
}

BuildResult linkBinaries(std::span<const std::shared_ptr<const Binary>> inputs,
                         std::string_view options) {
  const cl_program_binary_type type = parseLinkOptions(options).createsLibrary
                                          ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                          : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  return runJob(type, [&](Job& job) {
    for (const auto& input : inputs) job.add(*input);
  });
}

BuildResult buildBinary(const Binary& binary, std::string_view options) {
  parseCompileOptions(options, CL_INVALID_BUILD_OPTIONS);
  return runJob(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, [&](Job& job) { job.add(binary); });
}

}  // namespace weft
