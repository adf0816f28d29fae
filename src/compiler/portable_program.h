// A linked program, as the front end hands it to the kernel compiler.
#pragma once

#include <string>
#include <vector>

#include "compiler/kernel_info.h"

namespace weft {

struct PortableProgram {
  // Indices count the kernels, then the initialiser, and then the blocks.
  size_t indexOfBlock(size_t block) const { return kernels.size() + (initializer ? 1 : 0) + block; }
  size_t indexCount() const { return indexOfBlock(blocks.size()); }
  const KernelInfo& kernelAt(size_t index) const {
    if (index >= indexOfBlock(0)) return blocks[index - indexOfBlock(0)];
    return index < kernels.size() ? kernels[index] : *initializer;
  }

  // Unoptimised spir64 bitcode. Whatever it only declares is a built-in, and no recursion is left.
  std::string bitcode;
  std::vector<KernelInfo> kernels;
  // Of the program-scope variables in the global address space, and of exposed constants.
  size_t variableBytes = 0;
  // A kernel that runs the constructors of those variables.
  std::optional<KernelInfo> initializer;
  std::vector<KernelInfo> blocks;  // Those that kernels can enqueue: see blocks.h.
};

}  // namespace weft
