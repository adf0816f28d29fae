// Makes the object that turns ScalarEvolution's expressions into code.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft {

inline llvm::SCEVExpander expanderFor(llvm::ScalarEvolution& evolution) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::SCEVExpander(evolution, "step");
#else
  return llvm::SCEVExpander(evolution, evolution.getDataLayout(), "step");
#endif
}

}  // namespace weft
