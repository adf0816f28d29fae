// Where each trip of a loop sums up a row, runs the sums of two rows at once. Each keeps its order,
// but one's additions fill the time that the other waits. Unlike LLVM's unroll-and-jam, this takes
// rows of different lengths, as in a sparse matrix.
// Needs: loops in simplified form.
#pragma once

#include <llvm/IR/PassManager.h>

namespace weft {

struct PairRows : llvm::PassInfoMixin<PairRows> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace weft
