// What tells one overload of a built-in from another, read from its mangled name.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace weft {

// A parameter's type without its qualifiers and address space.
struct ParameterType {
  std::string element;  // As the demangler spells it, such as "unsigned int".
  unsigned width = 1;   // For a pointer, that of the type that it points to.
  bool isPointer = false;

  bool operator==(const ParameterType&) const = default;
};

struct Signature {
  std::string name;
  llvm::SmallVector<ParameterType, 4> parameters;

  bool operator==(const Signature&) const = default;
};

// Empty unless `mangledName` is that of an overloadable function.
std::optional<Signature> parseSignature(llvm::StringRef mangledName);

// How the mangled name of every overload of `name` starts.
std::string mangledPrefix(llvm::StringRef name);

// The overload that does to one component what `signature` does to all. Empty unless some
// parameters are vectors, all of one width.
std::optional<Signature> scalarOverload(Signature signature);

}  // namespace weft
