// Arithmetic, logic and comparisons.
#include <llvm/IR/ConstantFold.h>

#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::CmpInst;
using llvm::Value;
using Opcode = llvm::Instruction;

namespace {

struct Binary {
  spv::Op op;
  Opcode::BinaryOps opcode;
};

constexpr Binary binaries[] = {{OpIAdd, Opcode::Add},
                               {OpISub, Opcode::Sub},
                               {OpIMul, Opcode::Mul},
                               {OpUDiv, Opcode::UDiv},
                               {OpSDiv, Opcode::SDiv},
                               {OpUMod, Opcode::URem},
                               {OpSRem, Opcode::SRem},
                               {OpFAdd, Opcode::FAdd},
                               {OpFSub, Opcode::FSub},
                               {OpFMul, Opcode::FMul},
                               {OpFDiv, Opcode::FDiv},
                               {OpShiftLeftLogical, Opcode::Shl},
                               {OpShiftRightLogical, Opcode::LShr},
                               {OpShiftRightArithmetic, Opcode::AShr},
                               {OpBitwiseAnd, Opcode::And},
                               {OpBitwiseOr, Opcode::Or},
                               {OpBitwiseXor, Opcode::Xor},
                               {OpLogicalAnd, Opcode::And},
                               {OpLogicalOr, Opcode::Or}};

struct Comparison {
  spv::Op op;
  CmpInst::Predicate predicate;
};

constexpr Comparison comparisons[] = {{OpIEqual, CmpInst::ICMP_EQ},
                                      {OpINotEqual, CmpInst::ICMP_NE},
                                      {OpLogicalEqual, CmpInst::ICMP_EQ},
                                      {OpLogicalNotEqual, CmpInst::ICMP_NE},
                                      {OpPtrEqual, CmpInst::ICMP_EQ},
                                      {OpPtrNotEqual, CmpInst::ICMP_NE},
                                      {OpULessThan, CmpInst::ICMP_ULT},
                                      {OpSLessThan, CmpInst::ICMP_SLT},
                                      {OpULessThanEqual, CmpInst::ICMP_ULE},
                                      {OpSLessThanEqual, CmpInst::ICMP_SLE},
                                      {OpUGreaterThan, CmpInst::ICMP_UGT},
                                      {OpSGreaterThan, CmpInst::ICMP_SGT},
                                      {OpUGreaterThanEqual, CmpInst::ICMP_UGE},
                                      {OpSGreaterThanEqual, CmpInst::ICMP_SGE},
                                      {OpFOrdEqual, CmpInst::FCMP_OEQ},
                                      {OpFUnordEqual, CmpInst::FCMP_UEQ},
                                      {OpFOrdNotEqual, CmpInst::FCMP_ONE},
                                      {OpFUnordNotEqual, CmpInst::FCMP_UNE},
                                      {OpFOrdLessThan, CmpInst::FCMP_OLT},
                                      {OpFUnordLessThan, CmpInst::FCMP_ULT},
                                      {OpFOrdLessThanEqual, CmpInst::FCMP_OLE},
                                      {OpFUnordLessThanEqual, CmpInst::FCMP_ULE},
                                      {OpFOrdGreaterThan, CmpInst::FCMP_OGT},
                                      {OpFUnordGreaterThan, CmpInst::FCMP_UGT},
                                      {OpFOrdGreaterThanEqual, CmpInst::FCMP_OGE},
                                      {OpFUnordGreaterThanEqual, CmpInst::FCMP_UGE}};

struct Function {
  spv::Op op;
  const char* name;
  const char* letters;
};

constexpr Function functions[] = {{OpIsNan, "isnan", "s"},
                                  {OpIsInf, "isinf", "s"},
                                  {OpIsFinite, "isfinite", "s"},
                                  {OpIsNormal, "isnormal", "s"},
                                  {OpSignBitSet, "signbit", "s"},
                                  {OpLessOrGreater, "islessgreater", "ss"},
                                  {OpOrdered, "isordered", "ss"},
                                  {OpUnordered, "isunordered", "ss"},
                                  {OpBitFieldInsert, "bitfield_insert", "uuww"},
                                  {OpBitFieldSExtract, "bitfield_extract_signed", "uww"},
                                  {OpBitFieldUExtract, "bitfield_extract_unsigned", "uww"}};

struct DotProduct {
  spv::Op op;
  const char* letters;
  bool accumulates;
};

constexpr DotProduct dotProducts[] = {{OpSDot, "ss", false},      {OpUDot, "uu", false},
                                      {OpSUDot, "su", false},     {OpSDotAccSat, "ss", true},
                                      {OpUDotAccSat, "uu", true}, {OpSUDotAccSat, "su", true}};

Value* resized(const Operation& operation, Value* value, llvm::Type* type) {
  if (!type->isIntOrIntVectorTy() || !value->getType()->isIntOrIntVectorTy())
    reject("it needs integers");
  return operation.builder.CreateZExtOrTrunc(value, type);
}

Value* compare(const Operation& operation, CmpInst::Predicate predicate) {
  Value* left = operation.value(0);
  if (!left->getType()->isPointerTy() || CmpInst::isFPPredicate(predicate))
    left = CmpInst::isFPPredicate(predicate) ? operation.floats(0) : operation.integers(0);
  return operation.builder.CreateCmp(predicate, left, operation.value(1, left->getType()));
}

Value* binary(const Operation& operation, Opcode::BinaryOps opcode, Value* left, Value* right) {
  if (Opcode::isShift(opcode)) right = resized(operation, right, left->getType());
  if (left->getType() != right->getType()) reject("its operands differ in type");
  auto* result = llvm::cast<Opcode>(operation.builder.CreateBinOp(opcode, left, right));
  if (llvm::isa<llvm::OverflowingBinaryOperator>(result)) {
    result->setHasNoSignedWrap(operation.decoration(spv::Decoration::NoSignedWrap).has_value());
    result->setHasNoUnsignedWrap(operation.decoration(spv::Decoration::NoUnsignedWrap).has_value());
  }
  return result;
}

// With the sign of the dividend. OpSpecConstantOp needs a result that is constant, and no call is.
Value* floatRemainder(const Operation& operation) {
  auto* dividend = llvm::dyn_cast<llvm::Constant>(operation.floats(0));
  auto* divisor =
      llvm::dyn_cast<llvm::Constant>(operation.value(1, operation.floats(0)->getType()));
  llvm::Constant* known = dividend && divisor
                              ? llvm::ConstantFoldBinaryInstruction(Opcode::FRem, dividend, divisor)
                              : nullptr;
  return known ? known : BuiltinCall(operation, "fmod").addOperands(0, "ss").finish();
}

// A remainder with the sign of the divisor.
Value* modulo(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* divisor = operation.value(1, operation.resultType());
  if (operation.op == OpSMod) {
    Value* rest = binary(operation, Opcode::SRem, operation.integers(0), divisor);
    Value* signsDiffer = builder.CreateIsNeg(builder.CreateXor(rest, divisor));
    Value* isOff = builder.CreateAnd(signsDiffer, builder.CreateIsNotNull(rest));
    return builder.CreateSelect(isOff, builder.CreateAdd(rest, divisor), rest);
  }
  Value* rest = floatRemainder(operation);
  Value* signedLikeDivisor = builder.CreateCopySign(rest, divisor);
  Value* isOff = builder.CreateFCmpONE(rest, signedLikeDivisor);
  return builder.CreateSelect(isOff, builder.CreateFAdd(rest, divisor), signedLikeDivisor);
}

Value* highHalf(const Operation& operation, Value* left, Value* right, bool isSigned) {
  llvm::Type* type = left->getType();
  if (!hasOddWidth(type))
    return BuiltinCall(operation, "mul_hi").addOperands(0, isSigned ? "ss" : "uu").returning(type);
  Builder& builder = operation.builder;
  const unsigned bits = type->getScalarSizeInBits();
  llvm::Type* wide = type->getWithNewBitWidth(2 * bits);
  left = builder.CreateIntCast(left, wide, isSigned);
  right = builder.CreateIntCast(right, wide, isSigned);
  return builder.CreateTrunc(builder.CreateLShr(builder.CreateMul(left, right), bits), type);
}

// The low half of a result, and its carry or its high half.
Value* extended(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* left = operation.integers(0);
  Value* right = operation.value(1, left->getType());
  if (!operation.resultType()->isStructTy() ||
      memberType(operation.resultType(), 1) != left->getType())
    reject("its type is not a pair");
  Value* low = nullptr;
  Value* high = nullptr;
  if (operation.op == OpIAddCarry) {
    low = builder.CreateAdd(left, right);
    high = builder.CreateZExt(builder.CreateICmpULT(low, left), left->getType());
  } else if (operation.op == OpISubBorrow) {
    low = builder.CreateSub(left, right);
    high = builder.CreateZExt(builder.CreateICmpULT(left, right), left->getType());
  } else {
    low = builder.CreateMul(left, right);
    high = highHalf(operation, left, right, operation.op == OpSMulExtended);
  }
  Value* pair = builder.CreateInsertValue(llvm::PoisonValue::get(operation.resultType()), low, 0);
  return builder.CreateInsertValue(pair, high, 1);
}

Value* dotProduct(const Operation& operation, const DotProduct& kind) {
  Builder& builder = operation.builder;
  llvm::Type* bytes = llvm::FixedVectorType::get(builder.getInt8Ty(), 4);
  BuiltinCall call(operation, "dot");
  for (const unsigned i : {0, 1})
    call.add(builder.CreateBitCast(operation.value(i), bytes), kind.letters[i]);
  if (!operation.resultType()->isIntegerTy()) reject("its type is not an integer");
  const bool isSigned = kind.letters[0] == 's';
  Value* sum =
      builder.CreateIntCast(call.returning(builder.getInt32Ty()), operation.resultType(), isSigned);
  if (!kind.accumulates) return sum;
  return builder.CreateBinaryIntrinsic(
      isSigned ? llvm::Intrinsic::sadd_sat : llvm::Intrinsic::uadd_sat, sum,
      operation.value(2, sum->getType()));
}

Value* foldElements(Builder& builder, Value* vector, Opcode::BinaryOps opcode) {
  if (!vector->getType()->isVectorTy()) return vector;
  Value* result = builder.CreateExtractElement(vector, uint64_t{0});
  for (uint64_t i = 1; i < memberCount(vector->getType()); ++i)
    result = builder.CreateBinOp(opcode, result, builder.CreateExtractElement(vector, i));
  return result;
}

// Clang passes the integers of OpenCL C, whose top bits count.
Value* vote(const Operation& operation, Opcode::BinaryOps opcode) {
  Value* vector = operation.integers(0);
  if (!vector->getType()->isIntOrIntVectorTy(1)) vector = operation.builder.CreateIsNeg(vector);
  return foldElements(operation.builder, vector, opcode);
}

// OpenCL C has none for more than four components.
Value* dot(const Operation& operation) {
  Value* left = operation.floats(0);
  if (memberCount(left->getType()) <= 4)
    return BuiltinCall(operation, "dot").addOperands(0, "ss").finish();
  Value* products = operation.builder.CreateFMul(left, operation.value(1, left->getType()));
  return foldElements(operation.builder, products, Opcode::FAdd);
}

}  // namespace

Value* lowerArithmetic(const Operation& operation) {
  Builder& builder = operation.builder;
  if (const Binary* row = findRow(binaries, &Binary::op, operation.op))
    return binary(operation, row->opcode, operation.value(0), operation.value(1));
  if (const Comparison* row = findRow(comparisons, &Comparison::op, operation.op))
    return compare(operation, row->predicate);
  if (const Function* row = findRow(functions, &Function::op, operation.op))
    return BuiltinCall(operation, row->name).addOperands(0, row->letters).finish();
  if (const DotProduct* row = findRow(dotProducts, &DotProduct::op, operation.op))
    return dotProduct(operation, *row);

  switch (operation.op) {
    case OpSNegate:
      return binary(operation, Opcode::Sub,
                    llvm::Constant::getNullValue(operation.integers(0)->getType()),
                    operation.value(0));
    case OpFNegate: return builder.CreateFNeg(operation.floats(0));
    case OpNot:
    case OpLogicalNot: return builder.CreateNot(operation.integers(0));
    case OpFRem: return floatRemainder(operation);
    case OpSMod:
    case OpFMod: return modulo(operation);
    case OpIAddCarry:
    case OpISubBorrow:
    case OpSMulExtended:
    case OpUMulExtended: return extended(operation);
    case OpVectorTimesScalar: {
      Value* vector = operation.vector(0);
      Value* factor = operation.value(1, vector->getType()->getScalarType());
      return builder.CreateFMul(vector,
                                builder.CreateVectorSplat(memberCount(vector->getType()), factor));
    }
    case OpBitCount:
      return resized(operation,
                     builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, operation.integers(0)),
                     operation.resultType());
    case OpBitReverse:
      return builder.CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, operation.integers(0));
    case OpDot: return dot(operation);
    case OpAny: return vote(operation, Opcode::Or);
    case OpAll: return vote(operation, Opcode::And);
    case OpSelect:
      return builder.CreateSelect(operation.integers(0), operation.value(1),
                                  operation.value(2, operation.value(1)->getType()));
    default: return nullptr;
  }
}

}  // namespace weft::spirv
