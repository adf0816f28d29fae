#include "compiler/variants/kernel_slicer.h"

#include <mutex>

#include "compiler/ir/bitcode.h"
#include "compiler/ir/reachability.h"
#include "compiler/lower/program_variables.h"
#include "compiler/pipeline/compilation.h"
#include "compiler/start_llvm.h"
#include "compiler/versions/llvm.h"
#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

void moveTo(Module& module, const Globals& globals) {
  for (GlobalValue* global : globals) {
    global->removeFromParent();
    if (auto* function = dyn_cast<Function>(global))
      module.getFunctionList().push_back(function);
    else
      module.insertGlobalVariable(cast<GlobalVariable>(global));
  }
}

}  // namespace

struct KernelSlicer::Opened {
  explicit Opened(const PortableProgram& program)
      : module(openProgram(program, context)), kernels(kernelsOf(*module)) {
    // Variables are numbered within the whole program.
    if (program.variableBytes != 0) importVariables(*module);
  }

  // Lends the globals to an empty module, which is quicker than to copy them.
  std::string bitcodeFor(Function& kernel) {
    Globals reached;
    reached.insert(&kernel);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t i = 0; i < reached.size(); ++i) {
      if (llvm::Error error = reached[i]->materialize())
        fail(CL_OUT_OF_RESOURCES, "the program cannot be read: {}", toString(std::move(error)));
      insertAll(reached, globalsNamedBy(*reached[i]));
    }
    Module slice(module->getName(), context);
    slice.setTargetTriple(module->getTargetTriple());
    slice.setDataLayout(module->getDataLayout());
    // Without these two, the reader would drop the lines.
    if (Metadata* version = module->getModuleFlag("Debug Info Version"))
      slice.addModuleFlag(Module::Warning, "Debug Info Version", version);
    for (DICompileUnit* unit : module->debug_compile_units())
      slice.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
    moveTo(slice, reached);
    const auto giveBack = onExit([&] { moveTo(*module, reached); });
    return bitcodeOf(slice);
  }

  LLVMContext context;
  const std::unique_ptr<Module> module;
  const std::vector<Function*> kernels;
};

KernelSlicer::KernelSlicer(const PortableProgram& program) : program_(program) {}

KernelSlicer::~KernelSlicer() = default;

PortableProgram KernelSlicer::slice(size_t kernel) {
  PortableProgram result{.kernels = {program_.kernelAt(kernel)}};
  const std::scoped_lock lock(mutex_);
  withLlvm([&] {
    // A job that fails may leave the module half changed, so only one that ends well puts it back.
    auto opened = opened_ ? std::move(opened_) : std::make_unique<Opened>(program_);
    result.bitcode = opened->bitcodeFor(*opened->kernels[kernel]);
    opened_ = std::move(opened);
  });
  return result;
}

}  // namespace weft
