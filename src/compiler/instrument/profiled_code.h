// What a profile keeps of generated code, so that the command can generate it again with lines.
#pragma once

#include "compiler/cache/digest.h"
#include "compiler/kernel_plan.h"
#include "compiler/variant_key.h"
#include "support/cpu_level.h"

namespace weft {

struct ProfiledCode {
  uint64_t program;  // As the subject of the record that keeps its source.
  size_t kernel;     // As for PortableProgram::kernelAt.
  VariantKey key;
  Plan plan;
  CpuLevel level;
  // Of the machine code.
  uint64_t address;
  uint64_t size;
  Digest digest;  // Of its bytes in the object file.
};

}  // namespace weft
