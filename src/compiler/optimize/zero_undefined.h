// Makes zeros of the values that LLVM holds to be undefined, such as a variable that was never set.
// LLVM would let each use see another value, and delete the branches and stores that depend on it.
#pragma once

#include <llvm/IR/PassManager.h>

namespace weft {

// Replaces `undef` and `poison`, and the elements that a shuffle leaves open.
// Needs: code from a front end, where `poison` stands for a value that OpenCL leaves unspecified.
void zeroUnspecifiedValues(llvm::Function& function);

// Replaces `undef`. It follows each pass that turns memory into values.
struct ZeroUnsetVariables : llvm::PassInfoMixin<ZeroUnsetVariables> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&);
};

}  // namespace weft
