#include "compiler/vectorize/element_wise.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/primitives.h"
#include "compiler/vectorize/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

bool hasLoop(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

bool isSplat(const Value* value) { return getSplatValue(value) != nullptr; }

// Scalar arithmetic is taken to be that of addresses and bounds.
bool isElementWise(const Instruction& instruction) {
  if (isa<LoadInst, StoreInst>(instruction))
    return getLoadStoreType(&instruction)->isVectorTy() ||
           instruction.hasMetadata(LLVMContext::MD_invariant_load);
  if (isa<ShuffleVectorInst>(instruction)) return isSplat(&instruction);
  if (isa<InsertElementInst>(instruction)) return all_of(instruction.users(), isSplat);
  if (isa<AllocaInst>(instruction) || instruction.mayHaveSideEffects()) return false;
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) &&
      !callsPrimitive(instruction, elementWisePrefix))
    return false;
  const unsigned count = elementCount(instruction.getType());
  return all_of(instruction.operand_values(), [&](const Value* operand) {
    return !operand->getType()->isVectorTy() || elementCount(operand->getType()) == count;
  });
}

}  // namespace

std::optional<unsigned> elementWiseBytes(const Function& kernel) {
  if (hasLoop(kernel) || !all_of(instructions(kernel), isElementWise)) return std::nullopt;
  unsigned bytes = 0;
  for (const Instruction& instruction : instructions(kernel))
    if (Type* type = instruction.getType(); type->isVectorTy()) {
      if (!isPowerOf2_32(elementCount(type))) return std::nullopt;
      bytes = std::max<unsigned>(bytes, kernel.getDataLayout().getTypeStoreSize(type));
    }
  return bytes ? std::optional(bytes) : std::nullopt;
}

}  // namespace weft
