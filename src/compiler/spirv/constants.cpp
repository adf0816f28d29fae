#include "compiler/spirv/constants.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Verifier.h>

#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Constant;

namespace {

llvm::Type* sizedType(const Operation& operation) {
  if (operation.resultType()->isVoidTy() || isImage(operation.resultType()))
    reject("there is no constant of its type");
  return operation.resultType();
}

Constant* number(const Operation& operation) {
  llvm::Type* type = operation.resultType();
  if (!type->isIntegerTy() && !type->isFloatingPointTy()) reject("its type is not a number");
  const llvm::APInt bits = literalOf(operation, 0, type->getScalarSizeInBits());
  if (type->isIntegerTy()) return llvm::ConstantInt::get(type, bits);
  return llvm::ConstantFP::get(type, llvm::APFloat(type->getFltSemantics(), bits));
}

Constant* composite(const Operation& operation) {
  llvm::Type* type = sizedType(operation);
  llvm::SmallVector<Constant*> members;
  for (const auto [index, id] : llvm::enumerate(operation.operands)) {
    members.push_back(&operation.translation.valueAs<Constant>(id, "a constant"));
    if (members.back()->getType() != memberType(type, index))
      reject("%{} has the wrong type for its place", id);
  }
  if (members.size() != memberCount(type)) reject("it has too few members");
  if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type))
    return llvm::ConstantArray::get(array, members);
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type))
    return llvm::ConstantStruct::get(record, members);
  return llvm::ConstantVector::get(members);
}

// The CLK_* bits of OpenCL C.
Constant* samplerBits(const Operation& operation) {
  if (!isSampler(operation.resultType())) reject("its type is not a sampler");
  return operation.builder.getInt32(operation.at(0) << 1 | (operation.at(1) != 0) |
                                    0x10 << operation.at(2));
}

// Lowers the operation in a function of its own, and folds that away.
Constant* folded(const Operation& operation) {
  Translation& translation = operation.translation;
  llvm::Function* scratch =
      llvm::Function::Create(llvm::FunctionType::get(sizedType(operation), false),
                             llvm::Function::PrivateLinkage, "", translation.output());
  llvm::BasicBlock* block = llvm::BasicBlock::Create(scratch->getContext(), "", scratch);
  operation.builder.SetInsertPoint(block);
  const Instruction inner = {operation.at<spv::Op>(0), operation.type, operation.result,
                             operation.from(1)};
  const llvm::ReturnInst* end = operation.builder.CreateRet(lowerOperation({inner, translation}));
  operation.builder.ClearInsertionPoint();
  if (llvm::verifyFunction(*scratch)) reject("the operands do not suit {}", inner.name());

  for (llvm::Instruction& step : *block)
    if (Constant* value = llvm::ConstantFoldInstruction(&step, scratch->getDataLayout()))
      step.replaceAllUsesWith(value);
  auto* result = llvm::dyn_cast<Constant>(end->getReturnValue());
  if (!result) reject("{} has no constant value for these operands", inner.name());
  scratch->eraseFromParent();
  return result;
}

}  // namespace

Constant* lowerConstant(const Operation& operation) {
  switch (operation.op) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return operation.builder.getTrue();
    case OpConstantFalse:
    case OpSpecConstantFalse: return operation.builder.getFalse();
    case OpConstant:
    case OpSpecConstant: return number(operation);
    case OpConstantComposite:
    case OpSpecConstantComposite: return composite(operation);
    case OpConstantNull: return Constant::getNullValue(sizedType(operation));
    case OpUndef: return llvm::UndefValue::get(sizedType(operation));
    case OpConstantSampler: return samplerBits(operation);
    case OpConstantFunctionPointerINTEL: return &operation.translation.function(operation.at(0));
    case OpSpecConstantOp: return folded(operation);
    default: return nullptr;
  }
}

}  // namespace weft::spirv
