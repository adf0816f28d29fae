// A call of one of OpenCL C's overloaded built-ins, under the name that Clang would give it.
//
// SPIR-V's integers have no sign, so a letter says how each argument is passed:
//
//   s  u    As it is, with its integers (or those that it points to) signed or unsigned.
//   c       As `u`, for a pointer to const.
//   i  w  z Converted to int, uint or size_t. A Boolean becomes 0 or 1.
#pragma once

#include "compiler/spirv/translation.h"

namespace weft::spirv {

class BuiltinCall {
 public:
  BuiltinCall(const Operation& operation, std::string name)
      : operation_(operation), name_(std::move(name)) {}

  BuiltinCall& add(llvm::Value* value, char letter = 'u', llvm::Type* pointee = nullptr);
  BuiltinCall& addOperands(size_t first, std::string_view letters);
  BuiltinCall& addEnumerator(llvm::Value* value, std::string_view typeName);

  llvm::Value* returning(llvm::Type* type);
  // Returns the operation's type. If that is Boolean, the built-in returns integers.
  llvm::Value* finish();

 private:
  std::string mangle(llvm::ArrayRef<std::string> layers);

  const Operation& operation_;
  std::string name_;
  llvm::SmallVector<llvm::Value*> arguments_;
  std::string parameters_;
  std::vector<std::string> substitutions_;
};

}  // namespace weft::spirv
