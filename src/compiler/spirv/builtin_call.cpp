#include "compiler/spirv/builtin_call.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include "compiler/builtins/link_builtins.h"
#include "compiler/builtins/signature.h"
#include "compiler/ir/opaque_types.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using llvm::Type;
using llvm::Value;

namespace {

std::string lengthAndName(const std::string& name) { return std::to_string(name.size()) + name; }

std::string codeOf(const Type* type, bool isSigned) {
  if (isImage(type)) {
    constexpr const char* accesses[] = {"ro", "wo", "rw"};
    std::string name = "ocl_" + sourceNameOf(type, false);
    name.pop_back();
    return lengthAndName(name + accesses[fmt::underlying(ImageType(type).access)]);
  }
  if (type->isTargetExtTy())
    return lengthAndName(llvm::StringSwitch<const char*>(type->getTargetExtName())
                             .Case(samplerTypeName, "ocl_sampler")
                             .Case(pipeTypeName, "ocl_pipe")
                             .Case(reserveIdTypeName, "ocl_reserveid")
                             .Case(queueTypeName, "ocl_queue")
                             .Case(deviceEventTypeName, "ocl_clkevent")
                             .Default("ocl_event"));
  if (type->isHalfTy()) return "Dh";
  if (type->isFloatingPointTy()) return type->isFloatTy() ? "f" : "d";
  if (type->isIntegerTy(1)) return "b";
  if (!type->isIntegerTy()) return "v";
  if (hasOddWidth(type)) reject("the device has it only for integers of 8, 16, 32 and 64 bits");
  return {(isSigned ? "csil" : "htjm")[llvm::Log2_32(type->getIntegerBitWidth() / 8)]};
}

}  // namespace

// A type that has layers, such as a pointer or a vector, is spelt out once and then referred to.
std::string BuiltinCall::mangle(llvm::ArrayRef<std::string> layers) {
  if (layers.size() == 1) return layers.front();
  std::string whole = llvm::join(layers, "");
  if (const auto known = llvm::find(substitutions_, whole); known != substitutions_.end())
    return known == substitutions_.begin()
               ? "S_"
               : fmt::format("S{}_", known - substitutions_.begin() - 1);
  std::string text = layers.front() + mangle(layers.drop_front());
  substitutions_.push_back(std::move(whole));
  return text;
}

BuiltinCall& BuiltinCall::add(Value* value, char letter, Type* pointee) {
  if (letter == 'i' || letter == 'w' || letter == 'z') {
    if (!value->getType()->isIntegerTy()) reject("an operand is not an integer");
    Builder& builder = operation_.builder;
    value = builder.CreateZExtOrTrunc(value, builder.getIntNTy(letter == 'z' ? 64 : 32));
  }
  llvm::SmallVector<std::string, 4> layers;
  Type* type = value->getType();
  if (pointee) {
    layers.emplace_back("P");
    if (const unsigned space = type->getPointerAddressSpace())
      layers.push_back(fmt::format("U3AS{}{}", space, letter == 'c' ? "K" : ""));
    type = pointee;
  }
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    layers.push_back(fmt::format("Dv{}_", vector->getNumElements()));
  layers.push_back(codeOf(type->getScalarType(), letter == 's' || letter == 'i'));
  parameters_ += mangle(layers);
  arguments_.push_back(value);
  return *this;
}

BuiltinCall& BuiltinCall::addOperands(size_t first, std::string_view letters) {
  for (const auto [i, letter] : llvm::enumerate(letters)) {
    Value* value = operation_.value(first + i);
    add(value, letter, value->getType()->isPointerTy() ? operation_.pointee(first + i) : nullptr);
  }
  return *this;
}

BuiltinCall& BuiltinCall::addEnumerator(Value* value, std::string_view typeName) {
  parameters_ += lengthAndName(std::string(typeName));
  arguments_.push_back(value);
  return *this;
}

Value* BuiltinCall::returning(Type* type) {
  const std::string name = mangledPrefix(name_) + (parameters_.empty() ? "v" : parameters_);
  llvm::SmallVector<Type*> types;
  for (const Value* argument : arguments_) types.push_back(argument->getType());
  // A pass stands in for the functions on images, which the library thus lacks.
  const llvm::StringRef family = name_;
  const bool isOnImage =
      !types.empty() && isImage(types.front()) &&
      (family.contains("_image") || family.starts_with("intel_sub_group_block_"));
  if (!isOnImage && !canProvideBuiltin(name))
    reject("the device has no built-in {}", llvm::demangle(name));
  return operation_.translation.callBuiltin(name, llvm::FunctionType::get(type, types, false),
                                            arguments_);
}

Value* BuiltinCall::finish() {
  Type* type = operation_.resultType();
  if (!type->isIntOrIntVectorTy(1)) return returning(type);
  const bool isPerElement = type->isVectorTy() && !arguments_.empty();
  const unsigned bits = isPerElement ? arguments_.front()->getType()->getScalarSizeInBits() : 32;
  return operation_.builder.CreateIsNotNull(
      returning(type->getWithNewBitWidth(std::max(bits, 8U))));
}

}  // namespace weft::spirv
