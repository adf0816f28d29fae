// How OpenCL C spells the types of numbers.
#pragma once

#include <llvm/IR/DerivedTypes.h>

#include <string>

namespace weft {

// Such as "uint4". `type` has integers or floating point, of 8 to 64 bits.
inline std::string nameOfNumbers(const llvm::Type& type, bool isSigned) {
  constexpr const char* integers[] = {"char", "short", "int", "long"};
  constexpr const char* floats[] = {"", "half", "float", "double"};
  const unsigned rank = std::min(llvm::Log2_32(type.getScalarSizeInBits() / 8), 3U);
  const std::string name =
      type.isFPOrFPVectorTy() ? floats[rank] : std::string(isSigned ? "" : "u") + integers[rank];
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type);
  return vector ? name + std::to_string(vector->getNumElements()) : name;
}

}  // namespace weft
