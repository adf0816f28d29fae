// What the kernel compiler makes of one kernel, as text.
#pragma once

#include "compiler/portable_program.h"
#include "compiler/variant_key.h"
#include "support/cpu_level.h"

namespace weft {

struct KernelChoice {
  const PortableProgram& program;
  size_t kernel;
  VariantKey key;
  CpuLevel level;
};

// The IR is that which the backend gets.
std::string irOf(const KernelChoice& choice);
std::string assemblyOf(const KernelChoice& choice);

// The source, with each line's width and what becomes of its accesses and branches. The program
// must have been built with line tables.
std::string explanationOf(const KernelChoice& choice);

}  // namespace weft
