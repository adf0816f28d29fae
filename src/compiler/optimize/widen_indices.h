// Makes a 32-bit index that steps along a loop count in 64 bits. LLVM does so only where it knows
// that the index cannot wrap, which it does not of unsigned ones, and forgets as it regroups sums.
// Needs: no object of 2^31 bytes or more, and loops in simplified form.
#pragma once

#include <llvm/IR/PassManager.h>

namespace weft {

struct WidenIndices : llvm::PassInfoMixin<WidenIndices> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace weft
