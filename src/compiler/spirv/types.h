// Types, as Clang has them for spir64.
#pragma once

#include "compiler/spirv/translation.h"

namespace weft::spirv {

// False if the instruction declares no type that Weft has.
bool lowerType(const Operation& operation);

// As OpenCL C spells a type, with its integers taken as signed or not. Empty if it has no name.
std::string sourceNameOf(const llvm::Type* type, bool isSigned);

// Fails unless a row of that type, which has a size, is laid out alike for spir64 and for the host.
llvm::Type* checkedAsElement(const Operation& operation, llvm::Type* type);

// Whether it holds integers of a width that OpenCL C lacks.
bool hasOddWidth(const llvm::Type* type);

// The literal number that starts at that operand.
llvm::APInt literalOf(const Instruction& instruction, size_t index, unsigned bits);

// Of a struct, an array or a vector. Both fail for any other type, or a member that is not there.
uint64_t memberCount(const llvm::Type* composite);
llvm::Type* memberType(llvm::Type* composite, uint64_t index);

// The operands of OpTypeImage that the type carries.
struct ImageType {
  explicit ImageType(const llvm::Type* type);

  // With the layers of an array.
  unsigned axes() const;

  spv::Dim dim;
  bool isDepth;
  bool isArray;
  spv::AccessQualifier access;
};

bool isImage(const llvm::Type* type);
bool isSampler(const llvm::Type* type);

}  // namespace weft::spirv
