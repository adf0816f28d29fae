// Two of LLVM's passes, for which there is one exception. Where a loop only sometimes stores to
// many fixed places, such as a list of the best so far, those stay in memory. LLVM would carry them
// all in registers, and spill and shuffle those in every trip.
#pragma once

#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace weft {

// LICM. It needs MemorySSA.
struct MoveInvariants : llvm::PassInfoMixin<MoveInvariants> {
  static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager& analyses,
                                     llvm::LoopStandardAnalysisResults& results,
                                     llvm::LPMUpdater& updater);
};

// GVN.
struct NumberValues : llvm::PassInfoMixin<NumberValues> {
  llvm::PreservedAnalyses run(llvm::Function& function,
                              llvm::FunctionAnalysisManager& analyses) const;

  llvm::GVNOptions options;
};

}  // namespace weft
