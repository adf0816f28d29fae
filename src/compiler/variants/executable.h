// A built program. It generates each kernel's code when a launch first asks for it.
#pragma once

#include <memory>

#include "compiler/portable_program.h"
#include "compiler/variant_key.h"
#include "support/kernel_abi.h"

namespace weft {

class DiskCache;
class TunedVariant;

class Executable {
 public:
  // Allocates and initialises the program-scope variables. Generates no kernel code. `cache` must
  // outlive this object.
  Executable(std::shared_ptr<const PortableProgram> program, const DiskCache& cache);
  // Has variables of its own, at their first values. What either generates, both can load.
  Executable(const Executable& original);
  ~Executable();

  const PortableProgram& program() const { return *program_; }

  // `kernel` is as for kernelAt. The result lives as long as this object. Thread-safe, and
  // takes no lock when the variant exists. Fails with CL_OUT_OF_RESOURCES.
  TunedVariant& variant(size_t kernel, const VariantRequest& request);

 private:
  struct State;

  std::shared_ptr<const PortableProgram> program_;
  std::unique_ptr<State> state_;
};

}  // namespace weft
