#include "compiler/instrument/marks.h"

#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral subjectKind = "weft.subject";

// It touches no memory, so that it comes between no load and its store. It stays, since it does
// not promise to return.
CallInst* addMark(IRBuilderBase& builder, const Twine& name, Type* result,
                  ArrayRef<Value*> arguments, StringRef subject) {
  const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* callee =
      cast<Function>(module
                         .getOrInsertFunction((nameOf(Primitive::checkMark) + name).str(),
                                              FunctionType::get(result, types, false))
                         .getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  CallInst* mark = builder.CreateCall(callee, arguments);
  LLVMContext& context = builder.getContext();
  mark->setMetadata(subjectKind, MDNode::get(context, MDString::get(context, subject)));
  return mark;
}

Value* elementOf(IRBuilderBase& builder, Value* value, unsigned index) {
  return value->getType()->isVectorTy() ? builder.CreateExtractElement(value, index) : value;
}

}  // namespace

CallInst* markCall(IRBuilderBase& builder, DriverCall function, Value* condition,
                   ArrayRef<Value*> arguments, StringRef subject) {
  SmallVector<Value*> all = {condition};
  for (Value* argument : arguments)
    all.push_back(builder.CreateSExt(argument, builder.getInt64Ty()));
  return addMark(builder, function.name,
                 function.hasResult ? builder.getInt64Ty() : builder.getVoidTy(), all, subject);
}

void markFault(IRBuilderBase& builder, Fault fault, Value* isBad, ArrayRef<Value*> values,
               StringRef subject) {
  if (const auto* known = dyn_cast<Constant>(isBad); known && known->isNullValue()) return;
  SmallVector<Value*> arguments(1 + FaultValues().size(), builder.getInt64(0));
  arguments[0] = builder.getInt64(to_underlying(fault));
  Value* isAnyBad = nullptr;
  for (unsigned i = elementCount(isBad->getType()); i-- > 0;) {
    Value* isBadHere = elementOf(builder, isBad, i);
    for (auto [argument, value] : zip(drop_begin(arguments), values)) {
      Value* own = elementOf(builder, value, i);
      argument = isAnyBad ? builder.CreateSelect(isBadHere, own, argument) : own;
    }
    isAnyBad = isAnyBad ? builder.CreateOr(isAnyBad, isBadHere) : isBadHere;
  }
  markCall(builder, faultCall, isAnyBad, arguments, subject);
}

CallInst* markValue(IRBuilderBase& builder, StringRef mark, Value* value, StringRef subject) {
  std::string type;
  raw_string_ostream(type) << *value->getType();
  CallInst* call = addMark(builder, mark + "." + type, value->getType(), value, subject);
  call->getCalledFunction()->addParamAttr(0, Attribute::Returned);
  return call;
}

StringRef markOf(const Instruction& instruction) {
  if (!callsPrimitive(instruction, Primitive::checkMark)) return "";
  return memberNameOf(*cast<CallInst>(instruction).getCalledFunction());
}

StringRef subjectOf(const Instruction& mark) {
  return cast<MDString>(mark.getMetadata(subjectKind)->getOperand(0))->getString();
}

Value* digestOf(IRBuilderBase& builder, ArrayRef<Value*> values) {
  Type* word = builder.getInt64Ty();
  Value* digest = builder.getInt64(0);
  for (Value* value : values)
    for (unsigned i = 0; i < elementCount(value->getType()); ++i) {
      Value* part = builder.CreateFreeze(elementOf(builder, value, i));
      Type* type = part->getType();
      if (type->isFloatingPointTy())
        part = builder.CreateBitCast(part, builder.getIntNTy(type->getScalarSizeInBits()));
      part = type->isPointerTy() ? builder.CreatePtrToInt(part, word)
                                 : builder.CreateZExtOrTrunc(part, word);
      digest =
          builder.CreateAdd(builder.CreateMul(digest, builder.getInt64(0x9e3779b97f4a7c15)), part);
    }
  return digest;
}

Value* shortDigestOf(IRBuilderBase& builder, Value* value) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  const unsigned bits = layout.getTypeSizeInBits(value->getType()->getScalarType());
  Type* word = builder.getInt32Ty();
  Value* digest = builder.getInt32(0);
  for (unsigned i = 0; i < elementCount(value->getType()); ++i) {
    Value* element = builder.CreateBitOrPointerCast(
        builder.CreateFreeze(elementOf(builder, value, i)), builder.getIntNTy(bits));
    for (unsigned at = 0; at < bits; at += 32)
      digest = builder.CreateAdd(builder.CreateMul(digest, builder.getInt32(0x9e3779b1)),
                                 builder.CreateZExtOrTrunc(builder.CreateLShr(element, at), word));
  }
  return digest;
}

}  // namespace weft
