#include "compiler/builtins/derive_overload.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/builtins/widen_body.h"

namespace weft {

using namespace llvm;

namespace {

unsigned elementBytes(const ParameterType& parameter) {
  return StringSwitch<unsigned>(parameter.element)
      .EndsWith("char", 1)
      .EndsWith("short", 2)
      .Case("half", 2)
      .EndsWith("long", 8)
      .Case("double", 8)
      .Default(4);
}

// The type that stands for `type` in an overload that has `width` components.
Type* atWidth(Type* type, unsigned width) {
  const bool isNumber = type->isIntegerTy() || type->isFloatingPointTy();
  return width > 1 && isNumber ? FixedVectorType::get(type, width) : type;
}

// How many components the overload has for each of the source's.
unsigned widthBetween(const Signature& overload, const Signature& source) {
  unsigned width = 1;
  for (const auto& [given, taken] : zip(overload.parameters, source.parameters))
    if (given.width != taken.width) width = given.width;
  return width;
}

CallInst* emitCall(IRBuilder<>& builder, Function& callee, ArrayRef<Value*> arguments) {
  CallInst* call = builder.CreateCall(&callee, arguments);
  call->setCallingConv(callee.getCallingConv());
  return call;
}

Value* callPerComponent(IRBuilder<>& builder, Function& scalar, ArrayRef<Value*> arguments,
                        const Signature& signature, unsigned width) {
  Type* type = atWidth(scalar.getReturnType(), width);
  Value* result = type->isVoidTy() ? nullptr : PoisonValue::get(type);
  for (unsigned i = 0; i < width; ++i) {
    SmallVector<Value*> components(arguments);
    for (auto [component, parameter] : zip(components, signature.parameters)) {
      if (parameter.width == 1) continue;
      component = parameter.isPointer
                      ? builder.CreateInBoundsPtrAdd(component,
                                                     builder.getInt64(i * elementBytes(parameter)))
                      : builder.CreateExtractElement(component, i);
    }
    Value* part = emitCall(builder, scalar, components);
    if (result) result = builder.CreateInsertElement(result, part, i);
  }
  return result;
}

Value* emitVectorForm(IRBuilder<>& builder, Function& scalar, MutableArrayRef<Value*> arguments,
                      const Signature& signature, unsigned width) {
  const bool sharesPointer = any_of(signature.parameters, [](const ParameterType& parameter) {
    return parameter.isPointer && parameter.width == 1;
  });
  if (sharesPointer || !canWidenBody(scalar))
    return callPerComponent(builder, scalar, arguments, signature, width);

  for (Value*& argument : arguments)
    if (argument->getType() != atWidth(argument->getType(), width))
      argument = builder.CreateVectorSplat(width, argument);
  return widenBody(builder, scalar, arguments, width);
}

}  // namespace

bool canDeriveOverload(const FunctionType& overload, const Signature& overloadSignature,
                       const FunctionType& source, const Signature& sourceSignature) {
  const unsigned width = widthBetween(overloadSignature, sourceSignature);
  const auto agree = [&](Type* given, Type* taken) {
    return given == taken || given == atWidth(taken, width) ||
           (given->isPointerTy() && taken->isPointerTy());
  };
  return overload.getReturnType() == atWidth(source.getReturnType(), width) &&
         std::ranges::equal(overload.params(), source.params(), agree);
}

bool deriveOverload(Function& overload, const Signature& overloadSignature, Function& source,
                    const Signature& sourceSignature) {
  if (!canDeriveOverload(*overload.getFunctionType(), overloadSignature, *source.getFunctionType(),
                         sourceSignature))
    return false;

  const unsigned width = widthBetween(overloadSignature, sourceSignature);
  IRBuilder<> builder(BasicBlock::Create(overload.getContext(), "", &overload));
  SmallVector<Value*> arguments;
  for (auto [given, taken] : zip(overload.args(), source.args()))
    arguments.push_back(given.getType()->isPointerTy()
                            ? builder.CreatePointerBitCastOrAddrSpaceCast(&given, taken.getType())
                            : &given);

  Value* result = width == 1 ? emitCall(builder, source, arguments)
                             : emitVectorForm(builder, source, arguments, overloadSignature, width);
  if (overload.getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(result);
  return true;
}

}  // namespace weft
