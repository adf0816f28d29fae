#include "compiler/frontend/compile_unit.h"

#include "compiler/ir/annotations.h"
#include "compiler/ir/reachability.h"
#include "compiler/spirv/lower_spirv.h"

namespace weft {
namespace {

// What Clang would make of the same options.
llvm::FastMathFlags mathFlagsOf(const CompileOptions& options) {
  const auto has = [&](const char* flag) { return llvm::is_contained(options.clangFlags, flag); };
  llvm::FastMathFlags flags;
  if (has("-cl-fast-relaxed-math") || has("-cl-unsafe-math-optimizations")) flags.setFast();
  const bool isFinite = has("-cl-fast-relaxed-math") || has("-cl-finite-math-only");
  flags.setNoNaNs(isFinite);
  flags.setNoInfs(isFinite);
  if (has("-cl-no-signed-zeros")) flags.setNoSignedZeros();
  return flags;
}

std::unique_ptr<llvm::Module> compileSpirv(const UnitInput& input, llvm::LLVMContext& context,
                                           llvm::raw_ostream& log) {
  std::unique_ptr<llvm::Module> module =
      spirv::lowerSpirv(spirv::Module(input.unit.text), mathFlagsOf(input.options), context, log);
  if (!module) return nullptr;
  module->addModuleFlag(llvm::Module::Min, nonUniformFlag, !input.options.requiresUniformGroups);
  return module;
}

}  // namespace

std::unique_ptr<llvm::Module> compileUnit(const UnitInput& input, llvm::LLVMContext& context,
                                          llvm::raw_ostream& log) {
  std::unique_ptr<llvm::Module> module = spirv::isModule(input.unit.text)
                                             ? compileSpirv(input, context, log)
                                             : runClang(input, context, log);
  if (!module) return nullptr;
  for (llvm::Function* kernel : kernelsOf(*module)) {
    if (input.options.keepsArgumentInfo) kernel->addFnAttr(argumentInfoAttribute);
    if (input.options.flushesDenormals) kernel->addFnAttr(flushAttribute);
    if (input.options.isForDebugger) kernel->addFnAttr(debugAttribute);
  }
  return module;
}

}  // namespace weft
