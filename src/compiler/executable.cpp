#include "compiler/executable.h"

#include <atomic>
#include <mutex>

#include "compiler/jit/generate_object.h"
#include "compiler/jit/loaded_object.h"
#include "compiler/jit/target.h"
#include "compiler/passes/emit_entry.h"
#include "compiler/passes/program_variables.h"
#include "compiler/pipeline.h"
#include "support/error.h"
#include "support/kernel_printf.h"
#include "support/large_stack.h"
#include "support/settings.h"

namespace weft {
namespace {

using Imports = std::map<std::string, void*>;

// Past this many variants of a kernel, new launches share general ones.
constexpr size_t specialisedVariants = 8;

struct Compiled {
  VariantKey key;
  LoadedObject code;
  Variant variant;
  std::unique_ptr<const Compiled> older;
};

// A list that only grows, so that it can be read without the lock.
struct Variants {
  std::mutex compiling;
  std::unique_ptr<const Compiled> newest;
  std::atomic<const Compiled*> published = nullptr;
  std::atomic<size_t> count = 0;

  const Variant* find(const VariantKey& key) const {
    for (const Compiled* entry = published; entry; entry = entry->older.get())
      if (entry->key == key) return &entry->variant;
    return nullptr;
  }
};

std::unique_ptr<Compiled> compile(const PortableProgram& program, size_t kernel,
                                  const VariantKey& key, const Imports& imports) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> module = openProgram(program, context);
  const std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(cpuLevel());
  Compilation job{*module, *machine, cpuLevel(), program, kernel, key, settings().width};
  for (const Step& step : pipeline()) step.run(job);

  LoadedObject code(generateObject(*module, *machine), imports);
  Variant variant{reinterpret_cast<KernelEntry>(code.address(entryName)),
                  job.scratch.totalBytes(),
                  job.plan.runsByGroup ? Variant::Unit::workGroup : Variant::Unit::workItem,
                  {1, 1, 1}};
  if (!job.plan.runsByGroup) {
    variant.grain[job.plan.dimensions[0]] = job.plan.layout.columns;
    variant.grain[job.plan.dimensions[1]] = job.plan.layout.rows;
  }
  return std::make_unique<Compiled>(key, std::move(code), variant);
}

LoadedObject loadVariables(const PortableProgram& program, Imports& imports) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = openProgram(program, context);
  const std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(cpuLevel());
  const std::vector<std::string> names = keepOnlyVariables(*module);
  retarget(*module, *machine);
  LoadedObject variables(generateObject(*module, *machine), {});
  for (const std::string& name : names) imports[name] = variables.address(name);
  return variables;
}

}  // namespace

struct Executable::State {
  explicit State(size_t kernelCount) : kernels(kernelCount) {}

  Imports imports = {{"__weft_host_printf", reinterpret_cast<void*>(&kernelPrintf)}};
  std::optional<LoadedObject> variables;
  std::vector<Variants> kernels;
};

Executable::Executable(std::shared_ptr<const PortableProgram> program)
    : program_(std::move(program)), state_(std::make_unique<State>(program_->kernels.size())) {
  if (program_->variableBytes != 0)
    onLargeStack([&] { state_->variables = loadVariables(*program_, state_->imports); });
}

Executable::~Executable() = default;

const Variant& Executable::variant(size_t kernel, const VariantRequest& request) {
  Variants& variants = state_->kernels[kernel];
  VariantKey key = keyFor(program_->kernels[kernel], request);
  if (const Variant* found = variants.find(key)) return *found;
  if (variants.count >= specialisedVariants) {
    key = generalized(std::move(key));
    if (const Variant* found = variants.find(key)) return *found;
  }

  const std::scoped_lock lock(variants.compiling);
  if (const Variant* found = variants.find(key)) return *found;
  std::unique_ptr<Compiled> compiled;
  try {
    onLargeStack([&] { compiled = compile(*program_, kernel, key, state_->imports); });
  } catch (const Error& error) {
    fail(CL_OUT_OF_RESOURCES, "no code can be generated for kernel '{}': {}",
         program_->kernels[kernel].name, error.what());
  }
  compiled->older = std::move(variants.newest);
  variants.newest = std::move(compiled);
  variants.published = variants.newest.get();
  ++variants.count;
  return variants.newest->variant;
}

}  // namespace weft
