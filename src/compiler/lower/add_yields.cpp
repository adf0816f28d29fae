#include "compiler/lower/add_yields.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/primitives.h"
#include "compiler/lower/inline_calls.h"
#include "compiler/optimize/standard_passes.h"

namespace weft {

using namespace llvm;

void addYields(Function& kernel, ArrayRef<BackEdge> loops) {
  Module& module = *kernel.getParent();
  // A loop that ends in its first trip has waited for no one, so work-items keep their order there.
  for (const auto& [latch, header] : loops) addYield(*SplitEdge(latch, header)->getTerminator());
  inlineHoldersOf(module,
                  [](const Instruction& call) { return callsPrimitive(call, Primitive::yield); });
  normalize(module);
}

}  // namespace weft
