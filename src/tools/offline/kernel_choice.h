// Which kernel a tool compiles, and for what.
#pragma once

#include "compiler/kernel_plan.h"
#include "compiler/portable_program.h"
#include "compiler/variant_key.h"
#include "support/cpu_level.h"

namespace weft {

struct KernelChoice {
  const PortableProgram& program;
  size_t kernel;
  VariantKey key;
  CpuLevel level;
  std::optional<Plan> plan{};  // By default, the first that is proposed.
};

// An empty name stands for the first kernel. Fails with CL_INVALID_KERNEL_NAME.
size_t findKernel(const PortableProgram& program, std::string_view name);

}  // namespace weft
