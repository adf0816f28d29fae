#include "compiler/variants/object_files.h"

#include <mutex>

#include "compiler/target/target_machine.h"
#include "os/cpu_topology.h"
#include "support/settings.h"

namespace weft {
namespace {

// A setting counts as one that changes code, unless it is cleared here.
Digest digestOfInputs(const PortableProgram& program) {
  Settings relevant = settings();
  relevant.log = {};
  relevant.device = {};
  relevant.buildOptions.clear();  // What they change shows in the bitcode.
  relevant.cacheBytes = 0;
  relevant.reports = {};
  relevant.profileFile.clear();
  relevant.writesPerfMap = false;
  relevant.streamedBytes = 0;
  relevant.tuning = {};
  return digestOf(serialize(digestOf(program.bitcode), cpuLevel(), cpuExtensions(), relevant));
}

}  // namespace

ObjectFiles::ObjectFiles(std::shared_ptr<const PortableProgram> program, const DiskCache& cache)
    : program_(std::move(program)),
      cache_(cache),
      inputs_(digestOfInputs(*program_)),
      kernels_(program_->indexCount()) {
  if (program_->variableBytes != 0)
    variables_ =
        cache.obtain(cacheKey("variables", inputs_), [&] { return generateVariables(*program_); });
}

KernelObject ObjectFiles::obtainFirst(const VariantName& name) {
  // Without variables, there is no reason for a copy of the executable.
  if (!variables_) return obtainFor(name, std::nullopt);
  auto& [mutex, kept] = kernels_[name.kernel];
  const std::scoped_lock lock(mutex);
  for (const auto& [key, object] : kept)
    if (key == name.key) return object;
  return kept.emplace_front(name.key, obtainFor(name, std::nullopt)).second;
}

bool ObjectFiles::isCached(const VariantName& name, const Plan& plan) const {
  return cache_.load<KernelObject>(keyOf(name, plan)).has_value();
}

KernelObject ObjectFiles::obtain(const VariantName& name, const Plan& plan) {
  return obtainFor(name, plan);
}

Digest ObjectFiles::tuningKey(const VariantName& name) const {
  return cacheKey("tuning", inputs_, name, cpuTopology().name);
}

Digest ObjectFiles::keyOf(const VariantName& name, const std::optional<Plan>& plan) const {
  return cacheKey("kernel", inputs_, name, plan);
}

KernelObject ObjectFiles::obtainFor(const VariantName& name, const std::optional<Plan>& plan) {
  return cache_.obtain(keyOf(name, plan), [&] {
    return slicer_.isWorthwhile() ? generateKernel(slicer_.slice(name.kernel), 0, name.key, plan)
                                  : generateKernel(*program_, name.kernel, name.key, plan);
  });
}

}  // namespace weft
