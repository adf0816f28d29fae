// Makes a kernel of each entry point: a function that calls it, with the metadata of Clang's.
// Needs: every function is lowered.
#pragma once

#include "compiler/spirv/translation.h"

namespace weft::spirv {

struct EntryPoint {
  llvm::Function* kernel;
  bool allowsContraction;
};

std::vector<EntryPoint> addKernels(Translation& translation);

}  // namespace weft::spirv
