#include "compiler/variants/code_loader.h"

#include "compiler/instrument/perf_map.h"
#include "compiler/variants/driver_functions.h"
#include "support/settings.h"

namespace weft {

CodeLoader::CodeLoader(std::shared_ptr<ObjectFiles> files)
    : files_(std::move(files)), imports_(driverFunctions()) {
  const std::optional<VariablesObject>& made = files_->variables();
  if (!made) return;
  variables_ = LoadedObject(made->object, {});
  for (const std::string& name : made->names) imports_[name] = variables_->address(name);
}

std::unique_ptr<LoadedVariant> CodeLoader::load(size_t kernel, const KernelObject& made) const {
  LoadedObject code(made.object, imports_);
  if (settings().writesPerfMap) addToPerfMap(files_->program().kernelAt(kernel).name, code);
  const Variant variant{reinterpret_cast<KernelEntry>(code.address(made.entryName)),
                        made.scratchBytes,
                        made.unit,
                        made.grain,
                        made.stackBytes,
                        made.waits,
                        code.isSelfContained(),
                        made.flushesDenormals};
  writeSourceCopies(made.sourceCopies);
  auto entry = made.hasDebugInfo ? std::make_unique<DebuggerEntry>(made.object, code) : nullptr;
  return std::make_unique<LoadedVariant>(std::move(code), variant, std::move(entry));
}

}  // namespace weft
