// Where each trip of a loop sums up a row, runs the sums of two rows at once. Each keeps its order,
// but one's additions fill the time that the other waits. Unlike LLVM's unroll-and-jam, this takes
// rows of different lengths, as in a sparse matrix.
// Needs: loops in simplified form.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PassManager.h>

namespace weft {

// Whether the loop is short, and mostly waits for its floating-point sum.
bool sumsRow(const llvm::Loop& loop);

struct PairRows : llvm::PassInfoMixin<PairRows> {
  llvm::PreservedAnalyses run(llvm::Function& function,
                              llvm::FunctionAnalysisManager& analyses) const;

  // Each trip of an outer loop is another work-item, and so reads nothing that the last one wrote.
  bool areTripsItems = false;
};

}  // namespace weft
