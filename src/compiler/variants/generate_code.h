// From a portable program to relocatable machine code, which holds no address of this process.
#pragma once

#include "compiler/instrument/source_copies.h"
#include "compiler/kernel_plan.h"
#include "compiler/portable_program.h"
#include "compiler/variant_key.h"

namespace weft {

struct KernelObject {
  std::string object;
  std::string entryName;
  // As in Variant.
  size_t scratchBytes;
  Variant::Unit unit;
  Size3 grain;
  size_t stackBytes;
  bool waits;
  bool flushesDenormals;
  // The kernel may wait, and so cannot run by work-item as the key asked. There is no code.
  bool needsGroups;
  // The code is right only for launches with these values.
  std::vector<SmallArgument> boundArguments;
  // Its own plan, and then those that are worth measuring against it, unless its plan was given.
  std::vector<Plan> plans;
  uint64_t compileNanoseconds;
  // For debuggers.
  bool hasDebugInfo;
  std::vector<SourceCopy> sourceCopies;
};

struct VariablesObject {
  std::string object;
  std::vector<std::string> names;  // By which the program's kernels import the variables.
};

// Both are thread-safe, and their code depends only on their arguments, cpuLevel() and settings().
KernelObject generateKernel(const PortableProgram& program, size_t kernel, const VariantKey& key,
                            const std::optional<Plan>& given);
VariablesObject generateVariables(const PortableProgram& program);

}  // namespace weft
