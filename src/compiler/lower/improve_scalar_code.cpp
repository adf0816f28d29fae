#include "compiler/lower/improve_scalar_code.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/analysis/vector_loops.h"
#include "compiler/ir/many_loops.h"
#include "compiler/ir/primitives.h"
#include "compiler/optimize/standard_passes.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// A program's own request for vectors would let LLVM reorder its floating-point sums.
void forgetRequests(Loop& loop) {
  if (MDNode* hints = loop.getLoopID())
    loop.setLoopID(makePostTransformationMetadata(
        hints->getContext(), hints, {"llvm.loop.vectorize.", "llvm.loop.interleave."}, {}));
}

bool writesMemory(const Loop& loop) {
  return any_of(loop.blocks(),
                [](const BasicBlock* block) { return any_of(*block, IsaPred<StoreInst>); });
}

void markVectorLoops(Function& function, const LoopInfo& loops, CpuLevel level) {
  const CodeSummary summary = summarize(function);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    forgetRequests(*loop);
    const bool gains = gainOfVectorLoop(*loop, summary, registerBytes(level)).has_value();
    if (!gains) addStringMetadataToLoop(loop, "llvm.loop.vectorize.width", 1);
    // Several vectors to a trip only help a sum, and leave more trips over.
    if (!gains || writesMemory(*loop))
      addStringMetadataToLoop(loop, "llvm.loop.interleave.count", 1);
  }
}

// So that a vector from its start lies in one cache line.
void alignArrays(Function& function) {
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* array = dyn_cast<AllocaInst>(&instruction);
        array && *array->getAllocationSize(function.getDataLayout()) >= 4 * limits::cacheLine)
      array->setAlignment(std::max(array->getAlign(), Align(limits::cacheLine)));
}

}  // namespace

void improveScalarCode(ArrayRef<Function*> roots, const Plan& plan, const VariantKey& key,
                       CpuLevel level, TargetMachine& machine) {
  SmallSetVector<Function*, 4> reached(roots.begin(), roots.end());
  // The list grows on the way.
  for (size_t done = 0; done != reached.size();) {
    Function& function = *reached[done++];
    for (const Instruction& instruction : instructions(function))
      if (Function* callee = widenedCallee(instruction)) reached.insert(callee);
    const LoopInfo loops{DominatorTree(function)};
    if (hasTooManyLoops(loops) || (loops.empty() && !plan.packsStatements)) continue;
    const ScalarPasses passes = {.widensIndices = key.hasSmallBuffers,
                                 .vectorizesLoops = plan.vectorizesLoops && !loops.empty(),
                                 .packsStatements = plan.packsStatements,
                                 .unrollsLoops = plan.unrollsLoops};
    if (passes.vectorizesLoops) {
      markVectorLoops(function, loops, level);
      alignArrays(function);
    }
    optimizeScalar(function, machine, passes);
    normalize(function);
  }
}

}  // namespace weft
