#include "compiler/spirv/types.h"

#include "compiler/ir/address_space.h"
#include "compiler/ir/number_names.h"
#include "compiler/ir/opaque_types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Type;

namespace {

// The code for a product grows with the square of this.
constexpr unsigned mostIntegerBits = 4096;

Type* pointerType(llvm::LLVMContext& context, spv::StorageClass storage) {
  switch (storage) {
    case spv::StorageClass::CodeSectionINTEL:
    case spv::StorageClass::Input:
    case spv::StorageClass::Function: return llvm::PointerType::get(context, privateSpace);
    case spv::StorageClass::CrossWorkgroup: return llvm::PointerType::get(context, globalSpace);
    case spv::StorageClass::UniformConstant: return llvm::PointerType::get(context, constantSpace);
    case spv::StorageClass::Workgroup: return llvm::PointerType::get(context, localSpace);
    case spv::StorageClass::Generic: return llvm::PointerType::get(context, genericSpace);
    default: reject("OpenCL has no storage class {}", fmt::underlying(storage));
  }
}

Type* numberType(const Operation& operation) {
  Builder& builder = operation.builder;
  const unsigned bits = operation.at(0);
  const bool isInteger = operation.op == OpTypeInt;
  if (isInteger ? bits == 0 || bits > mostIntegerBits : !llvm::is_contained({16U, 32U, 64U}, bits))
    reject("the device has no such number of {} bits", bits);
  if (isInteger) return builder.getIntNTy(bits);
  if (bits == 16) return builder.getHalfTy();
  return bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

Type* vectorType(Type* element, unsigned count) {
  if ((!element->isIntegerTy() && !element->isFloatingPointTy()) ||
      !llvm::is_contained({2U, 3U, 4U, 8U, 16U}, count))
    reject("the device has no such vector");
  return llvm::FixedVectorType::get(element, count);
}

llvm::SmallVector<Type*> memberTypes(const Operation& operation, Words ids) {
  llvm::SmallVector<Type*> types;
  for (const Id id : ids) {
    types.push_back(operation.translation.type(id));
    if (!types.back()->isSized()) reject("the type %{} has no size", id);
  }
  return types;
}

[[noreturn]] void rejectLayout() {
  reject("an integer of more than 64 bits needs explicit padding to a multiple of 16 bytes");
}

Type* aggregateType(const Operation& operation) {
  constexpr uint64_t mostBytes = uint64_t{1} << 40;
  const bool isArray = operation.op == OpTypeArray;
  const auto members =
      memberTypes(operation, isArray ? operation.operands.first(1) : operation.operands);
  const uint64_t repeats = isArray ? operation.integer(1) : 1;
  uint64_t bytes = 0;
  for (Type* member : members)
    bytes += operation.translation.output().getDataLayout().getTypeAllocSize(member);
  if (llvm::SaturatingMultiply(repeats, std::max<uint64_t>(bytes, 1)) > mostBytes)
    reject("it takes more than 1 TiB");
  if (isArray) return llvm::ArrayType::get(checkedAsElement(operation, members.front()), repeats);
  auto* record = llvm::StructType::get(operation.builder.getContext(), members,
                                       operation.decoration(spv::Decoration::CPacked).has_value());
  const auto offsetsIn = [&](const llvm::DataLayout& layout) {
    return layout.getStructLayout(record)->getMemberOffsets();
  };
  if (offsetsIn(operation.translation.output().getDataLayout()) !=
      offsetsIn(operation.translation.hostLayout()))
    rejectLayout();
  return record;
}

Type* imageType(const Operation& operation) {
  const Words parameters = operation.from(1, 7);
  Type* type = llvm::TargetExtType::get(operation.builder.getContext(), imageTypeName,
                                        operation.builder.getVoidTy(), {parameters.data(), 7});
  const bool isMultisampled = parameters[3] != 0;
  if (isMultisampled || sourceNameOf(type, false).empty()) reject("the device has no such image");
  return type;
}

Type* typeOf(const Operation& operation) {
  Builder& builder = operation.builder;
  llvm::LLVMContext& context = builder.getContext();
  const auto typeAt = [&](size_t index) { return operation.translation.type(operation.at(index)); };
  switch (operation.op) {
    case OpTypeVoid: return builder.getVoidTy();
    case OpTypeBool: return builder.getInt1Ty();
    case OpTypeInt:
    case OpTypeFloat: return numberType(operation);
    case OpTypeVector: return vectorType(typeAt(0), operation.at(1));
    case OpTypeArray:
    case OpTypeStruct: return aggregateType(operation);
    case OpTypeOpaque: return llvm::StructType::create(context, operation.text(0));
    case OpTypePointer: return pointerType(context, operation.at<spv::StorageClass>(0));
    case OpTypeForwardPointer: return pointerType(context, operation.at<spv::StorageClass>(1));
    case OpTypeFunction:
      if (!typeAt(0)->isVoidTy()) memberTypes(operation, operation.operands.first(1));
      return llvm::FunctionType::get(typeAt(0), memberTypes(operation, operation.from(1)), false);
    case OpTypeImage: return imageType(operation);
    case OpTypeSampledImage: return typeAt(0);
    case OpTypeSampler: return operation.opaqueType(samplerTypeName);
    case OpTypeEvent: return operation.opaqueType("spirv.Event");
    case OpTypeDeviceEvent: return operation.opaqueType(deviceEventTypeName);
    case OpTypeQueue: return operation.opaqueType(queueTypeName);
    case OpTypeReserveId: return operation.opaqueType(reserveIdTypeName);
    case OpTypePipe:
      if (operation.at(0) > 1) reject("a pipe is either read-only or write-only");
      return llvm::TargetExtType::get(context, pipeTypeName, {}, operation.at(0));
    default: return nullptr;
  }
}

std::string imageName(const ImageType& image) {
  const std::string array = image.isArray ? "_array" : "";
  if (image.dim == spv::Dim::Dim2D) return "image2d" + array + (image.isDepth ? "_depth_t" : "_t");
  if (image.isDepth) return "";
  if (image.dim == spv::Dim::Dim1D) return "image1d" + array + "_t";
  if (image.isArray) return "";
  if (image.dim == spv::Dim::Dim3D) return "image3d_t";
  return image.dim == spv::Dim::Buffer ? "image1d_buffer_t" : "";
}

}  // namespace

bool lowerType(const Operation& operation) {
  Type* type = typeOf(operation);
  if (!type) return false;
  operation.translation.define(operation.result ? operation.result : operation.at(0), type);
  return true;
}

std::string sourceNameOf(const Type* type, bool isSigned) {
  if (isImage(type)) return imageName(ImageType(type));
  if (isSampler(type)) return "sampler_t";
  if (isOpaqueType(type, queueTypeName)) return "queue_t";
  if (isOpaqueType(type, pipeTypeName)) return "pipe";
  if (type->isVoidTy()) return "void";
  if (type->isIntOrIntVectorTy(1))
    return type->isVectorTy() ? fmt::format("bool{}", memberCount(type)) : "bool";
  const bool hasNumbers = type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
  return hasNumbers && !hasOddWidth(type) ? nameOfNumbers(*type, isSigned) : "";
}

Type* checkedAsElement(const Operation& operation, Type* type) {
  if (operation.translation.output().getDataLayout().getTypeAllocSize(type) !=
      operation.translation.hostLayout().getTypeAllocSize(type))
    rejectLayout();
  return type;
}

bool hasOddWidth(const Type* type) {
  return type->isIntOrIntVectorTy() &&
         !llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getScalarSizeInBits());
}

llvm::APInt literalOf(const Instruction& instruction, size_t index, unsigned bits) {
  const unsigned words = llvm::divideCeil(bits, 32);
  llvm::APInt value(32 * words, 0);
  for (unsigned i = 0; i < words; ++i) value.insertBits(instruction.at(index + i), 32 * i, 32);
  return value.trunc(bits);
}

uint64_t memberCount(const Type* composite) {
  if (composite->isStructTy()) return composite->getStructNumElements();
  if (composite->isArrayTy()) return composite->getArrayNumElements();
  if (!composite->isVectorTy()) reject("it needs a struct, an array or a vector");
  return llvm::cast<llvm::FixedVectorType>(composite)->getNumElements();
}

Type* memberType(Type* composite, uint64_t index) {
  if (index >= memberCount(composite)) reject("there is no member {}", index);
  return llvm::GetElementPtrInst::getTypeAtIndex(composite, index);
}

ImageType::ImageType(const Type* type) {
  if (!isImage(type)) reject("an operand is not an image");
  const auto parameters = llvm::cast<llvm::TargetExtType>(type)->int_params();
  dim = static_cast<spv::Dim>(parameters[0]);
  isDepth = parameters[1] == 1;
  isArray = parameters[2] == 1;
  access = static_cast<spv::AccessQualifier>(parameters[6]);
}

unsigned ImageType::axes() const {
  return (dim == spv::Dim::Buffer ? 1 : fmt::underlying(dim) + 1) + isArray;
}

bool isImage(const Type* type) { return isOpaqueType(type, imageTypeName); }
bool isSampler(const Type* type) { return isOpaqueType(type, samplerTypeName); }

}  // namespace weft::spirv
