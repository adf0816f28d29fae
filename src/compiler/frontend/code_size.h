// Measures a kernel's code, so that a build can refuse what would take minutes to compile.
// Needs: no recursion, and calls that are not nested too deeply.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include "compiler/ir/reachability.h"

namespace weft {

struct CodeSize {
  void add(const CodeSize& other);

  uint64_t instructions = 0;
  uint64_t blocks = 0;
};

class CodeSizes {
 public:
  // With the functions that it reaches. One that holds a barrier counts for each call, since it has
  // to be inlined, and any other counts once.
  CodeSize ofKernel(llvm::Function& kernel);

 private:
  struct Facts {
    CodeSize size;  // With the callees that hold barriers.
    bool holdsBarrier = false;
  };

  Facts factsOf(const llvm::Function& function);

  llvm::DenseMap<const llvm::Function*, Facts> facts_;
  Reachability reachability_;
};

}  // namespace weft
