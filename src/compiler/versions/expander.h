// Making the object that turns ScalarEvolution's expressions into code.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft {

// `name` is that of the counters which it adds.
inline llvm::SCEVExpander expanderFor(llvm::ScalarEvolution& evolution, const char* name) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::SCEVExpander(evolution, name);
#else
  return llvm::SCEVExpander(evolution, evolution.getDataLayout(), name);
#endif
}

}  // namespace weft
