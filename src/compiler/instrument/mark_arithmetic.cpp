#include "compiler/instrument/mark_arithmetic.h"

#include <cmath>

#include "compiler/instrument/marks.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/ir/reachability.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

void markOverflowIf(IRBuilder<>& builder, Value* isBad, Instruction& operation, StringRef symbol) {
  Value* bits = builder.getInt64(operation.getType()->getScalarSizeInBits());
  markFault(builder, Fault::signedOverflow, isBad,
            {operation.getOperand(0), operation.getOperand(1), bits}, symbol);
}

void markDivision(IRBuilder<>& builder, Instruction& division) {
  Type* type = division.getType();
  Value* divisor = division.getOperand(1);
  if (isSafeToSpeculativelyExecute(&division)) return;
  markFault(builder, Fault::divisionByZero, builder.CreateIsNull(divisor));
  if (!is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode())) return;
  Value* least = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
  markOverflowIf(builder,
                 builder.CreateAnd(builder.CreateICmpEQ(division.getOperand(0), least),
                                   builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))),
                 division, division.getOpcode() == Instruction::SDiv ? "/" : "%");
}

// A float tells, to within a rounding, how large the product is. The wrapped one must agree.
Value* productOverflows(IRBuilder<>& builder, Instruction& product) {
  Type* type = product.getType();
  const unsigned bits = type->getScalarSizeInBits();
  Type* real = type->getWithNewType(builder.getFloatTy());
  Value* estimate = builder.CreateFMul(builder.CreateSIToFP(product.getOperand(0), real),
                                       builder.CreateSIToFP(product.getOperand(1), real));
  Value* error = builder.CreateFSub(estimate, builder.CreateSIToFP(&product, real));
  return builder.CreateFCmpOGT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, error),
                               ConstantFP::get(real, std::ldexp(1.0, bits - 1)));
}

// The operation wraps from here on, or the optimiser would take the test for false.
void markOverflow(IRBuilder<>& builder, Instruction& operation) {
  Value* a = operation.getOperand(0);
  Value* b = operation.getOperand(1);
  const DataLayout& layout = operation.getDataLayout();
  const unsigned aBits = ComputeMaxSignificantBits(a, layout);
  const unsigned bBits = ComputeMaxSignificantBits(b, layout);
  const unsigned opcode = operation.getOpcode();
  if ((opcode == Instruction::Mul ? aBits + bBits : std::max(aBits, bBits) + 1) <=
      operation.getType()->getScalarSizeInBits())
    return;
  operation.setHasNoSignedWrap(false);
  builder.SetInsertPoint(operation.getNextNode());
  builder.SetCurrentDebugLocation(operation.getDebugLoc());
  if (opcode == Instruction::Mul)
    return markOverflowIf(builder, productOverflows(builder, operation), operation, "*");
  const bool isSum = opcode == Instruction::Add;
  Value* flipped = builder.CreateXor(a, &operation);
  Value* signs = builder.CreateAnd(flipped, builder.CreateXor(b, isSum ? &operation : a));
  markOverflowIf(builder, builder.CreateIsNeg(signs), operation, isSum ? "+" : "-");
}

// Only what is out of range however it is rounded.
void markConversion(IRBuilder<>& builder, Instruction& conversion, bool isSigned) {
  const unsigned bits = conversion.getType()->getScalarSizeInBits();
  Type* real = conversion.getType()->getWithNewType(builder.getDoubleTy());
  Value* number = builder.CreateFPExt(conversion.getOperand(0), real);
  const double end = std::ldexp(1.0, bits - isSigned);
  const double least = isSigned ? -end : 0;
  const double below = std::min(least - 1, std::nextafter(least, -INFINITY));
  markFault(builder, Fault::conversionRange,
            builder.CreateOr(builder.CreateFCmpUGE(number, ConstantFP::get(real, end)),
                             builder.CreateFCmpOLE(number, ConstantFP::get(real, below))),
            {builder.CreateBitCast(number, real->getWithNewType(builder.getInt64Ty())),
             builder.getInt64(bits), builder.getInt64(isSigned)});
}

void markFastProduct(IRBuilder<>& builder, CallInst& call, StringRef name) {
  // The mangled name goes on with the type: 'i' for int, or 'j' for uint.
  const bool isSigned = call.getCalledFunction()->getName().contains('i');
  Type* wide = call.getType()->getWithNewType(builder.getInt64Ty());
  SmallVector<Value*, 2> factors;
  Value* both = Constant::getNullValue(call.getType());
  for (Value* factor : {call.getArgOperand(0), call.getArgOperand(1)}) {
    factors.push_back(builder.CreateIntCast(factor, wide, isSigned));
    both = builder.CreateOr(
        builder.CreateAdd(factor, ConstantInt::get(call.getType(), isSigned ? 1 << 23 : 0)), both);
  }
  markFault(builder, Fault::productRange, builder.CreateIsNotNull(builder.CreateLShr(both, 24)),
            factors, name);
}

void markCallOfBuiltin(IRBuilder<>& builder, CallInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  // So Clang spells a cast.
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
    return markConversion(builder, call, id == Intrinsic::fptosi_sat);
  const Function& callee = *call.getCalledFunction();
  if (!callee.isDeclaration() || callee.isIntrinsic() || !call.getType()->isIntOrIntVectorTy())
    return;
  const StringRef name = sourceName(callee);
  if (name == "mul24" || name == "mad24") return markFastProduct(builder, call, name);
  if (name.starts_with("convert_") && !name.contains("_sat") &&
      call.getArgOperand(0)->getType()->isFPOrFPVectorTy())
    markConversion(builder, call, !name.starts_with("convert_u"));
}

void markUndefinedResult(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  if (instruction.isIntDivRem()) {
    markDivision(builder, instruction);
  } else if (isa<FPToSIInst, FPToUIInst>(instruction)) {
    markConversion(builder, instruction, isa<FPToSIInst>(instruction));
  } else if (auto* call = dyn_cast<CallInst>(&instruction)) {
    markCallOfBuiltin(builder, *call);
  } else if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                          instruction.getOpcode()) &&
             instruction.hasNoSignedWrap()) {
    markOverflow(builder, instruction);
  }
}

void markComponent(Instruction& instruction) {
  if (!isa<ExtractElementInst, InsertElementInst>(instruction)) return;
  IRBuilder<> builder(&instruction);
  Value* index = builder.CreateSExt(instruction.getOperand(instruction.getNumOperands() - 1),
                                    builder.getInt64Ty());
  Value* count = builder.getInt64(elementCount(instruction.getOperand(0)->getType()));
  markFault(builder, Fault::vectorBounds, builder.CreateICmpUGE(index, count), {index, count});
}

// Whether its result comes from its floating-point operands alone.
bool computesNumber(const Instruction& instruction) {
  if (!instruction.getType()->isFPOrFPVectorTy()) return false;
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return instruction.isBinaryOp();
  const Function& callee = *call->getCalledFunction();
  const Builtin& builtin = builtinOf(callee);
  return callee.isDeclaration() && !call->arg_empty() &&
         call->getArgOperand(0)->getType()->isFPOrFPVectorTy() &&
         !builtin.has(Builtin::collective) && sourceName(callee) != "bitselect";
}

void markNewNan(Instruction& operation) {
  operation.setHasNoNaNs(false);
  operation.setHasNoInfs(false);
  IRBuilder<> builder(operation.getNextNode());
  builder.SetCurrentDebugLocation(operation.getDebugLoc());
  const auto holdsNan = [&](Value* value) {
    Value* isNan = builder.CreateFCmpUNO(value, value);
    if (!value->getType()->isVectorTy()) return isNan;
    Value* isAnyNan = builder.getFalse();
    for (unsigned i = 0; i < elementCount(value->getType()); ++i)
      isAnyNan = builder.CreateOr(builder.CreateExtractElement(isNan, i), isAnyNan);
    return isAnyNan;
  };
  Value* isNew = holdsNan(&operation);
  for (Value* operand : operation.operand_values())
    if (operand->getType()->isFPOrFPVectorTy())
      isNew = builder.CreateAnd(isNew, builder.CreateNot(holdsNan(operand)));
  markFault(builder, Fault::newNan, isNew);
}

}  // namespace

void markArithmetic(Module& module, Checks checks) {
  for (Function& function : module)
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
      if (callsPrimitive(*instruction, Primitive::anyHost)) continue;
      if (checks.bounds) markComponent(*instruction);
      if (checks.arithmetic) markUndefinedResult(*instruction);
      if (checks.nans && computesNumber(*instruction)) markNewNan(*instruction);
    }
}

}  // namespace weft
