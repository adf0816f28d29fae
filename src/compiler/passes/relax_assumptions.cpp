#include "compiler/passes/relax_assumptions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/address_space.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// The new divisor depends on the old one alone, so that a uniform divisor stays uniform.
void guard(Instruction& division) {
  IRBuilder<> builder(&division);
  Value* divisor = division.getOperand(1);
  Constant* one = ConstantInt::get(divisor->getType(), 1);
  const unsigned opcode = division.getOpcode();
  if (opcode == Instruction::UDiv || opcode == Instruction::URem)
    return division.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one));

  Value* isAwkward = builder.CreateICmpULE(builder.CreateAdd(divisor, one), one);
  division.setOperand(1, builder.CreateSelect(isAwkward, one, divisor));
  if (opcode == Instruction::SRem) return;
  builder.SetInsertPoint(division.getNextNode());
  Value* sign = builder.CreateSelect(isAwkward, divisor, one);
  Instruction* quotient = builder.Insert(BinaryOperator::CreateMul(&division, sign));
  division.replaceUsesWithIf(quotient, [&](const Use& use) { return use.getUser() != quotient; });
}

}  // namespace

void guardDivisions(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (instruction.isIntDivRem() && !isSafeToSpeculativelyExecute(&instruction))
        guard(instruction);
}

void relaxAlignment(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function)) {
      const auto relaxed = [](const Value* pointer, MaybeAlign alignment) {
        const bool isOwn =
            is_contained({privateSpace, localSpace}, pointer->getType()->getPointerAddressSpace());
        return isOwn ? alignment.valueOrOne() : std::min(alignment.valueOrOne(), Align(8));
      };
      if (const Value* pointer = getLoadStorePointerOperand(&instruction))
        setAlignment(instruction, relaxed(pointer, getLoadStoreAlignment(&instruction)));
      if (auto* fill = dyn_cast<MemIntrinsic>(&instruction))
        fill->setDestAlignment(relaxed(fill->getRawDest(), fill->getDestAlign()));
      if (auto* copy = dyn_cast<MemTransferInst>(&instruction))
        copy->setSourceAlignment(relaxed(copy->getRawSource(), copy->getSourceAlign()));
    }
}

void dropRestrict(Module& module) {
  for (Function& function : module)
    for (Argument& parameter : function.args()) parameter.removeAttr(Attribute::NoAlias);
}

}  // namespace weft
