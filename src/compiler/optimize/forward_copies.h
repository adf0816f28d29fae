// A copy of a small struct whose fields have just been stored becomes stores of those values. Its
// wide load would otherwise wait until the narrow stores have reached the cache.
#pragma once

#include <llvm/IR/PassManager.h>

namespace weft {

struct ForwardCopies : llvm::PassInfoMixin<ForwardCopies> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace weft
