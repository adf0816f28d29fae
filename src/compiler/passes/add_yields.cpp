#include "compiler/passes/add_yields.h"

#include "compiler/optimize/standard_passes.h"
#include "compiler/passes/inline_calls.h"
#include "compiler/primitives.h"

namespace weft {

using namespace llvm;

void addYields(Function& kernel, ArrayRef<BasicBlock*> headers) {
  Module& module = *kernel.getParent();
  for (BasicBlock* header : headers) {
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    builder.CreateCall(module.getOrInsertFunction(yieldName, builder.getVoidTy()))->setConvergent();
  }
  inlineHoldersOf(module, [](const Instruction& call) { return callsPrimitive(call, yieldName); });
  normalize(module);
}

}  // namespace weft
