#include "compiler/variants/code_loader.h"

#include "compiler/instrument/perf_map.h"
#include "compiler/instrument/profile_log.h"
#include "compiler/instrument/profiled_code.h"
#include "compiler/serialize.h"
#include "compiler/target/object_text.h"
#include "compiler/variants/driver_functions.h"
#include "os/sampling.h"
#include "support/settings.h"

namespace weft {
namespace {

void addToProfile(const PortableProgram& program, const VariantName& name, const KernelObject& made,
                  LoadedObject& code) {
  // Samples are addresses, so no other code may take these.
  code.keepMapped();
  const std::span<const std::byte> text = code.section(".text");
  // `weft tune` records only to hear of its trials, which samples would blur.
  if (settings().tuning != TuningMode::full) addSampledCode(text);
  const KernelInfo& kernel = program.kernelAt(name.kernel);
  const ProfiledCode profiled = {reinterpret_cast<uintptr_t>(&program),
                                 name.kernel,
                                 name.key,
                                 made.plans.front(),
                                 cpuLevel(),
                                 reinterpret_cast<uintptr_t>(text.data()),
                                 text.size(),
                                 digestOf(textSectionOf(made.object))};
  const ProfiledSpan span({.activity = Activity::loadCode,
                           .kernel = kernel.name,
                           .subject = reinterpret_cast<uintptr_t>(&kernel),
                           .detail = serialize(profiled)});
}

}  // namespace

CodeLoader::CodeLoader(std::shared_ptr<ObjectFiles> files)
    : files_(std::move(files)), imports_(driverFunctions()) {
  const std::optional<VariablesObject>& made = files_->variables();
  if (!made) return;
  variables_ = LoadedObject(made->object, {});
  for (const std::string& name : made->names) imports_[name] = variables_->address(name);
}

std::unique_ptr<LoadedVariant> CodeLoader::load(const VariantName& name,
                                                const KernelObject& made) const {
  LoadedObject code(made.object, imports_);
  if (settings().writesPerfMap) addToPerfMap(files_->program().kernelAt(name.kernel).name, code);
  if (isProfiling()) addToProfile(files_->program(), name, made, code);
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
