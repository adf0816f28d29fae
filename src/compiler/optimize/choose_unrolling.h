// Marks loops for LLVM's unroller where a kernel's needs differ from its own judgement: a private
// array can live in registers only once its loops are gone, and each copy of a barrier costs a
// region. It also takes the back edge from a loop that can make only one trip.
#pragma once

#include <llvm/IR/PassManager.h>

namespace weft {

struct ChooseUnrolling : llvm::PassInfoMixin<ChooseUnrolling> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace weft
