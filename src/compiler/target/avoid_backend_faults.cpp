#include "compiler/target/avoid_backend_faults.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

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

// Of a 3-vector such as (int3)(x) that is padded, blended and repeated, it fills only the first
// element, and then reads all three.
bool padsSplat(const Instruction& instruction) {
  return isa<ShuffleVectorInst>(instruction) &&
         instruction.getType()->getScalarSizeInBits() == 32 &&
         isPowerOf2_32(elementCount(instruction.getType())) &&
         !isPowerOf2_32(elementCount(instruction.getOperand(0)->getType())) &&
         comesFromSplat(&instruction);
}

// It folds a masked load into a user with the same mask, even one such as vpmaddwd that reads, and
// may fault on, the inactive elements. No floating-point arithmetic is of that kind.
bool isExposedMaskedLoad(const Instruction& instruction) {
  const auto* load = dyn_cast<IntrinsicInst>(&instruction);
  if (!load || load->getIntrinsicID() != Intrinsic::masked_load) return false;
  const unsigned bits = load->getType()->getPrimitiveSizeInBits();
  return bits != 0 && bits % 32 == 0 &&
         (load->getType()->isIntOrIntVectorTy() ||
          any_of(load->users(), IsaPred<ShuffleVectorInst, BitCastInst>));
}

void fence(Instruction& value) {
  const auto uses = to_vector(make_pointer_range(value.uses()));
  IRBuilder<> builder(value.getNextNode());
  // The fence takes only floats.
  Type* floats =
      FixedVectorType::get(builder.getFloatTy(), value.getType()->getPrimitiveSizeInBits() / 32);
  Value* fenced = builder.CreateBitCast(
      builder.CreateArithmeticFence(builder.CreateBitCast(&value, floats), floats),
      value.getType());
  for (Use* use : uses) use->set(fenced);
}

}  // namespace

void avoidBackendFaults(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (padsSplat(instruction) || isExposedMaskedLoad(instruction)) fence(instruction);
}

}  // namespace weft
