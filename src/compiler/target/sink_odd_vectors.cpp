#include "compiler/target/sink_odd_vectors.h"

#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

void sinkOperands(Instruction& user, unsigned depth = 0) {
  for (Use& operand : user.operands()) {
    const auto* shuffle = dyn_cast<ShuffleVectorInst>(operand);
    if (!shuffle || shuffle->getParent() == user.getParent() ||
        isPowerOf2_32(elementCount(shuffle->getType())))
      continue;
    Instruction* copy = shuffle->clone();
    copy->insertBefore(user.getIterator());
    operand.set(copy);
    if (depth < 4) sinkOperands(*copy, depth + 1);
  }
}

}  // namespace

void sinkOddVectors(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (!isa<PHINode>(instruction)) sinkOperands(instruction);
}

}  // namespace weft
