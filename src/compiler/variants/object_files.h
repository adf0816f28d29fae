// Makes a program's object files, or finds them in the disk cache. They hold no address, and so
// serve an executable and all of its copies.
#pragma once

#include <forward_list>

#include "compiler/cache/disk_cache.h"
#include "compiler/variants/generate_code.h"
#include "compiler/variants/kernel_slicer.h"

namespace weft {

// Which variant of which kernel. The index is as for PortableProgram::kernelAt.
struct VariantName {
  size_t kernel;
  VariantKey key;
};

// Thread-safe.
class ObjectFiles {
 public:
  // `cache` must outlive this object.
  ObjectFiles(std::shared_ptr<const PortableProgram> program, const DiskCache& cache);

  const PortableProgram& program() const { return *program_; }
  const DiskCache& cache() const { return cache_; }
  const std::optional<VariablesObject>& variables() const { return variables_; }

  // The code of the model's plan, with the other plans that it proposes.
  KernelObject obtainFirst(const VariantName& name);
  // The code of one of those.
  KernelObject obtain(const VariantName& name, const Plan& plan);
  bool isCached(const VariantName& name, const Plan& plan) const;

  // Where the cache keeps what has been measured of a variant on this kind of processor.
  Digest tuningKey(const VariantName& name) const;

 private:
  struct OfKernel {
    ForkSafeMutex mutex;
    std::forward_list<std::pair<VariantKey, KernelObject>> kept;
  };

  Digest keyOf(const VariantName& name, const std::optional<Plan>& plan) const;
  KernelObject obtainFor(const VariantName& name, const std::optional<Plan>& plan);

  const std::shared_ptr<const PortableProgram> program_;
  const DiskCache& cache_;
  const Digest inputs_;
  KernelSlicer slicer_{*program_};
  std::optional<VariablesObject> variables_;
  std::vector<OfKernel> kernels_;
};

}  // namespace weft
