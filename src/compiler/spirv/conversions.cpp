// Conversions of numbers and of pointers.
#include "compiler/ir/address_space.h"
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Type;
using llvm::Value;

namespace {

struct Conversion {
  spv::Op op;
  bool isFromSigned;
  bool isToSigned;
  bool saturates = false;
};

constexpr Conversion conversions[] = {{OpUConvert, false, false},
                                      {OpSConvert, true, true},
                                      {OpFConvert, true, true},
                                      {OpConvertFToU, true, false},
                                      {OpConvertFToS, true, true},
                                      {OpConvertUToF, false, true},
                                      {OpConvertSToF, true, true},
                                      {OpSatConvertSToU, true, false, true},
                                      {OpSatConvertUToS, false, true, true}};

bool isNumeric(const Type* type) { return type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy(); }

Value* convertNumber(const Operation& operation, const Conversion& kind) {
  Value* value = operation.value(0);
  Type* type = operation.resultType();
  if (!isNumeric(type) || !isNumeric(value->getType()) ||
      type != value->getType()->getWithNewType(type->getScalarType()))
    reject("it needs as many numbers as it gives");
  const bool saturates =
      kind.saturates ||
      (type->isIntOrIntVectorTy() && operation.decoration(spv::Decoration::SaturatedConversion));
  const std::optional<Words> rounding = operation.decoration(spv::Decoration::FPRoundingMode);
  if (!saturates && !rounding)
    return operation.builder.CreateCast(
        llvm::CastInst::getCastOpcode(value, kind.isFromSigned, type, kind.isToSigned), value,
        type);
  if (hasOddWidth(type))
    reject("the device saturates and rounds only to integers of 8, 16, 32 and 64 bits");
  const std::string name =
      fmt::format("convert_{}{}{}", sourceNameOf(type, kind.isToSigned), saturates ? "_sat" : "",
                  rounding ? roundingSuffix(rounding->front()) : "");
  return BuiltinCall(operation, name).add(value, kind.isFromSigned ? 's' : 'u').returning(type);
}

// The nearest `half`, or a zero in place of one that is not normal.
Value* quantize(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* value = operation.floats(0);
  Type* type = value->getType();
  if (!type->getScalarType()->isFloatTy()) reject("it needs numbers of 32 bits");
  // Fast maths would let LLVM cancel the two conversions.
  builder.clearFastMathFlags();
  Value* rounded = builder.CreateFPExt(
      builder.CreateFPTrunc(value, type->getWithNewType(builder.getHalfTy())), type);
  Value* isTiny = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value),
                                        llvm::ConstantFP::get(type, 0x1p-14));
  return builder.CreateSelect(isTiny, builder.CreateCopySign(llvm::ConstantFP::get(type, 0), value),
                              rounded);
}

Value* reinterpret(Builder& builder, Value* value, Type* type) {
  const bool isFromPointer = value->getType()->isPointerTy();
  if (isFromPointer && type->isPointerTy()) return builder.CreateAddrSpaceCast(value, type);
  if (isFromPointer) value = builder.CreatePtrToInt(value, builder.getInt64Ty());
  if (!type->isPointerTy()) return builder.CreateBitCast(value, type);
  return builder.CreateIntToPtr(builder.CreateBitCast(value, builder.getInt64Ty()), type);
}

// Null unless the pointer leads into the address space of the result.
Value* narrowPointer(const Operation& operation) {
  Type* type = operation.resultType();
  Value* pointer = operation.value(0, operation.builder.getPtrTy(genericSpace));
  if (!type->isPointerTy()) reject("its type is not a pointer");
  const unsigned space = type->getPointerAddressSpace();
  const char* name = space == localSpace ? "__to_local" : "__to_private";
  return operation.translation.callBuiltin(space == globalSpace ? "__to_global" : name,
                                           llvm::FunctionType::get(type, pointer->getType(), false),
                                           pointer);
}

Value* semanticsOfPointer(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* flags = BuiltinCall(operation, "get_fence")
                     .add(operation.pointer(0), 'c', builder.getVoidTy())
                     .returning(builder.getInt32Ty());
  return builder.CreateShl(flags, fmt::underlying(spv::MemorySemanticsShift::WorkgroupMemory));
}

}  // namespace

const char* roundingSuffix(uint32_t mode) {
  constexpr const char* suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  if (mode >= std::size(suffixes)) reject("there is no rounding mode {}", mode);
  return suffixes[mode];
}

Value* lowerConversion(const Operation& operation) {
  if (const Conversion* row = findRow(conversions, &Conversion::op, operation.op))
    return convertNumber(operation, *row);
  Builder& builder = operation.builder;
  switch (operation.op) {
    case OpQuantizeToF16: return quantize(operation);
    case OpConvertPtrToU: return builder.CreatePtrToInt(operation.value(0), operation.resultType());
    case OpConvertUToPtr: return builder.CreateIntToPtr(operation.value(0), operation.resultType());
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr:
    case OpBitcast: return reinterpret(builder, operation.value(0), operation.resultType());
    case OpGenericCastToPtrExplicit: return narrowPointer(operation);
    case OpGenericPtrMemSemantics: return semanticsOfPointer(operation);
    default: return nullptr;
  }
}

}  // namespace weft::spirv
