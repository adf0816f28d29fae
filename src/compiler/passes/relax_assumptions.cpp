#include "compiler/passes/relax_assumptions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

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

void dropRestrict(Module& module) {
  for (Function& function : module)
    for (Argument& parameter : function.args()) parameter.removeAttr(Attribute::NoAlias);
}

}  // namespace weft
