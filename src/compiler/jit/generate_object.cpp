#include "compiler/jit/generate_object.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/raw_ostream.h>

#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

// Stands in for LLVM's own handler, which prints warnings and ends the process at an error.
class ErrorCollector : public DiagnosticHandler {
 public:
  explicit ErrorCollector(std::string& errors) : errors_(errors) {}

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != DS_Error) return true;
    if (!errors_.empty()) errors_ += '\n';
    raw_string_ostream stream(errors_);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    return true;
  }

 private:
  std::string& errors_;
};

void prepareForLoading(Module& module) {
  // What the object imports may lie more than 2 GiB from it, so it is reached through the GOT.
  for (GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration()) continue;
    value.setVisibility(GlobalValue::DefaultVisibility);
    value.setDSOLocal(false);
  }
  // Nothing unwinds through a kernel.
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setDoesNotThrow();
    function.removeFnAttr(Attribute::UWTable);
  }
}

}  // namespace

std::string generateObject(Module& module, TargetMachine& machine) {
  prepareForLoading(module);

  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  require(!machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile),
          CL_BUILD_PROGRAM_FAILURE, "LLVM cannot write object files for this processor");

  std::string errors;
  LLVMContext& context = module.getContext();
  std::unique_ptr<DiagnosticHandler> previousHandler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<ErrorCollector>(errors));
  passes.run(module);
  context.setDiagnosticHandler(std::move(previousHandler));

  require(errors.empty(), CL_BUILD_PROGRAM_FAILURE, "code generation failed: {}", errors);
  return std::string(object);
}

}  // namespace weft
