#include "compiler/lower/relax_assumptions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/address_space.h"
#include "compiler/optimize/zero_undefined.h"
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

// Keeps an index or a count of bits below `limit`.
void keepBelow(Use& number, unsigned limit) {
  using namespace PatternMatch;
  const APInt* bound = nullptr;
  if (match(number.get(), m_CombineOr(m_APInt(bound), m_And(m_Value(), m_APInt(bound)))) &&
      bound->ult(limit))
    return;
  if (!isUIntN(number->getType()->getScalarSizeInBits(), limit)) return;
  IRBuilder<> builder(cast<Instruction>(number.getUser()));
  Constant* last = ConstantInt::get(number->getType(), limit - 1);
  number = isPowerOf2_32(limit)
               ? builder.CreateAnd(number, last)
               : builder.CreateSelect(builder.CreateICmpULT(number, last), number, last);
}

// Clang promises that a bool in memory is 0 or 1, and looks only at its lowest bit.
void acceptAnyBool(LoadInst& load) {
  load.setMetadata(LLVMContext::MD_range, nullptr);
  load.setMetadata(LLVMContext::MD_noundef, nullptr);
  for (User* user : to_vector(load.users()))
    if (isa<TruncInst>(user) && user->getType()->isIntegerTy(1))
      user->replaceAllUsesWith(IRBuilder<>(cast<Instruction>(user)).CreateIsNotNull(&load));
}

void saturate(Instruction& conversion) {
  const Intrinsic::ID id =
      isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
  conversion.replaceAllUsesWith(
      IRBuilder<>(&conversion)
          .CreateIntrinsic(conversion.getType(), id, {conversion.getOperand(0)}));
  conversion.eraseFromParent();
}

void defineResult(Instruction& instruction) {
  if (isa<FPToSIInst, FPToUIInst>(instruction)) {
    saturate(instruction);
  } else if (instruction.isShift()) {
    keepBelow(instruction.getOperandUse(1), instruction.getType()->getScalarSizeInBits());
  } else if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    keepBelow(*std::prev(instruction.op_end()),
              cast<FixedVectorType>(instruction.getOperand(0)->getType())->getNumElements());
  } else if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    if (load->hasMetadata(LLVMContext::MD_range)) acceptAnyBool(*load);
  } else if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    // Their second operand makes poison of the least value, or of zero.
    if (is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz}, call->getIntrinsicID()))
      call->setArgOperand(1, ConstantInt::getFalse(call->getContext()));
  }
}

}  // namespace

void defineUnspecifiedValues(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      defineResult(instruction);
    zeroUnspecifiedValues(function);
  }
}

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
