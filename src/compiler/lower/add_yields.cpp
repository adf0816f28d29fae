#include "compiler/lower/add_yields.h"

#include "compiler/ir/primitives.h"
#include "compiler/lower/inline_calls.h"
#include "compiler/optimize/standard_passes.h"

namespace weft {

using namespace llvm;

void addYields(Function& kernel, ArrayRef<BasicBlock*> headers) {
  Module& module = *kernel.getParent();
  for (BasicBlock* header : headers) {
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    builder.CreateCall(module.getOrInsertFunction(nameOf(Primitive::yield), builder.getVoidTy()))
        ->setConvergent();
  }
  inlineHoldersOf(module,
                  [](const Instruction& call) { return callsPrimitive(call, Primitive::yield); });
  normalize(module);
}

}  // namespace weft
