// A linked program, as the front end hands it to the kernel compiler.
#pragma once

#include <string>
#include <vector>

#include "compiler/kernel_info.h"

namespace weft {

struct PortableProgram {
  const KernelInfo& kernelAt(size_t index) const {
    return index < kernels.size() ? kernels[index] : *initializer;
  }

  // Unoptimised spir64 bitcode. Whatever it only declares is a built-in, and no recursion is left.
  std::string bitcode;
  std::vector<KernelInfo> kernels;
  size_t variableBytes = 0;  // Of the program-scope variables in the global address space.
  // A kernel that follows the others, and runs the constructors of those variables.
  std::optional<KernelInfo> initializer;
};

}  // namespace weft
