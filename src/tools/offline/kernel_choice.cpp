#include "tools/offline/kernel_choice.h"

#include "support/error.h"

namespace weft {

size_t findKernel(const PortableProgram& program, std::string_view name) {
  require(!program.kernels.empty(), CL_INVALID_KERNEL_NAME, "the program has no kernel");
  std::string names;
  for (const auto [index, kernel] : llvm::enumerate(program.kernels)) {
    if (name.empty() || kernel.name == name) return index;
    names += " " + kernel.name;
  }
  fail(CL_INVALID_KERNEL_NAME, "the program has no kernel '{}'; its kernels are{}", name, names);
}

}  // namespace weft
