#include "compiler/target/fence_odd_splats.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

bool comesFromSplat(const Value* value, unsigned depth = 0) {
  constexpr unsigned depthLimit = 6;
  const auto* shuffle = dyn_cast<ShuffleVectorInst>(value);
  if (!shuffle || depth == depthLimit) return false;
  return getSplatIndex(shuffle->getShuffleMask()) >= 0 ||
         any_of(shuffle->operands(),
                [&](const Use& use) { return comesFromSplat(use, depth + 1); });
}

bool padsSplat(const Instruction& instruction) {
  return isa<ShuffleVectorInst>(instruction) &&
         instruction.getType()->getScalarSizeInBits() == 32 &&
         isPowerOf2_32(elementCount(instruction.getType())) &&
         !isPowerOf2_32(elementCount(instruction.getOperand(0)->getType())) &&
         comesFromSplat(&instruction);
}

}  // namespace

void fenceOddSplats(Module& module) {
  for (Function& function : module)
    for (Instruction& padded : make_early_inc_range(instructions(function))) {
      if (!padsSplat(padded)) continue;
      const auto uses = to_vector(make_pointer_range(padded.uses()));
      IRBuilder<> builder(padded.getNextNode());
      // The fence takes only floats, and costs no instruction.
      Type* floats = padded.getType()->getWithNewType(builder.getFloatTy());
      Value* fenced = builder.CreateBitCast(
          builder.CreateArithmeticFence(builder.CreateBitCast(&padded, floats), floats),
          padded.getType());
      for (Use* use : uses) use->set(fenced);
    }
}

}  // namespace weft
