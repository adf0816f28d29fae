#include "compiler/passes/add_yields.h"

#include "compiler/optimize/standard_passes.h"
#include "compiler/passes/inline_calls.h"
#include "compiler/primitives.h"
#include "compiler/vectorize/lockstep.h"

namespace weft {

using namespace llvm;

bool addYields(Function& kernel) {
  Module& module = *kernel.getParent();
  if (!mayDeadlockInLockstep(module)) return false;
  inlineHoldersOf(module, watchesOthers);
  normalize(kernel);
  const SetVector<BasicBlock*> headers = waitingLoops(kernel);
  for (BasicBlock* header : headers) {
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    builder.CreateCall(module.getOrInsertFunction(yieldName, builder.getVoidTy()))->setConvergent();
  }
  return !headers.empty();
}

}  // namespace weft
