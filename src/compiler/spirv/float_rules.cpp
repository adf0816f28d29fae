#include "compiler/spirv/float_rules.h"

namespace weft::spirv {

using namespace llvm::PatternMatch;

llvm::FastMathFlags mathFlagsOf(const Operation& operation) {
  using enum spv::FPFastMathModeMask;
  const std::optional<Words> mode = operation.decoration(spv::Decoration::FPFastMathMode);
  const auto has = [&](auto bit) { return mode && (mode->front() & fmt::underlying(bit)) != 0; };
  if (has(Fast)) return llvm::FastMathFlags::getFast();
  llvm::FastMathFlags flags;
  flags.setNoNaNs(has(NotNaN));
  flags.setNoInfs(has(NotInf));
  flags.setNoSignedZeros(has(NSZ));
  flags.setAllowReciprocal(has(AllowRecip));
  flags.setAllowContract(has(AllowContractFastINTEL));
  flags.setAllowReassoc(has(AllowReassocINTEL));
  return flags;
}

void contractProducts(llvm::Function& function) {
  for (llvm::Instruction& sum : llvm::make_early_inc_range(llvm::instructions(function))) {
    const bool subtracts = sum.getOpcode() == llvm::Instruction::FSub;
    if (!subtracts && sum.getOpcode() != llvm::Instruction::FAdd) continue;
    for (const unsigned side : {0, 1}) {
      llvm::Value* left = nullptr;
      llvm::Value* right = nullptr;
      if (!match(sum.getOperand(side), m_OneUse(m_FMul(m_Value(left), m_Value(right))))) continue;
      llvm::IRBuilder<> builder(&sum);
      builder.setFastMathFlags(sum.getFastMathFlags());
      llvm::Value* addend = sum.getOperand(1 - side);
      llvm::Value*& subtracted = side == 0 ? addend : left;
      if (subtracts) subtracted = builder.CreateFNeg(subtracted);
      sum.replaceAllUsesWith(
          builder.CreateIntrinsic(llvm::Intrinsic::fmuladd, sum.getType(), {left, right, addend}));
      sum.eraseFromParent();
      break;
    }
  }
}

}  // namespace weft::spirv
