// Confines a costly loop pass to the loops where nearly all of a kernel's time goes. The loops over
// groups and rows, and those of the fallback code, would take most of the pass's time.
#pragma once

#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace weft {

// True if `loop` is not on an unlikely path, and every loop within it is.
bool isHot(const llvm::Loop& loop, const llvm::DominatorTree& dominators);

size_t instructionsIn(const llvm::Loop& loop);

template <class Pass, size_t InstructionLimit = SIZE_MAX>
struct OnHotLoops : llvm::PassInfoMixin<OnHotLoops<Pass, InstructionLimit>> {
  llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager& analyses,
                              llvm::LoopStandardAnalysisResults& results,
                              llvm::LPMUpdater& updater) {
    if (!isHot(loop, results.DT) || instructionsIn(loop) > InstructionLimit)
      return llvm::PreservedAnalyses::all();
    return Pass().run(loop, analyses, results, updater);
  }
};

}  // namespace weft
