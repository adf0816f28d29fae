// The types that spir64 code has for images, samplers, pipes, queues and events.
#pragma once

#include "compiler/ir/rewriting.h"

namespace weft {

inline constexpr llvm::StringLiteral imageTypeName = "spirv.Image";
inline constexpr llvm::StringLiteral samplerTypeName = "spirv.Sampler";
inline constexpr llvm::StringLiteral pipeTypeName = "spirv.Pipe";
inline constexpr llvm::StringLiteral reserveIdTypeName = "spirv.ReserveId";
inline constexpr llvm::StringLiteral queueTypeName = "spirv.Queue";
inline constexpr llvm::StringLiteral deviceEventTypeName = "spirv.DeviceEvent";

inline bool isOpaqueType(const llvm::Type* type, llvm::StringRef name) {
  return type->isTargetExtTy() && type->getTargetExtName() == name;
}

// Such a type has no casts, so this goes through a variable. Once lowerOpaqueTypes has made the
// type a pointer, SROA leaves nothing of it.
inline llvm::Value* reinterpret(llvm::IRBuilderBase& builder, llvm::Value* value,
                                llvm::Type* type) {
  llvm::Value* variable = addVariable(builder, value->getType());
  builder.CreateStore(value, variable);
  return builder.CreateLoad(type, variable);
}

}  // namespace weft
