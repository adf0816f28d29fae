#include "compiler/builtins/signature.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>

namespace weft {

using namespace llvm;

namespace {

// The demangler hands its text over in memory from malloc.
std::string takeText(char* text) {
  std::string result = text ? text : "";
  std::free(text);
  return result;
}

// _Atomic is among them because Clang declares atomic_store to take its value as an atomic_half.
bool isQualifier(StringRef word) {
  return word == "const" || word == "volatile" || word == "restrict" || word == "_Atomic" ||
         (word.consume_front("AS") && all_of(word, isDigit));
}

// Reads text such as "unsigned int vector[4] const AS1*".
ParameterType parseParameter(StringRef text) {
  ParameterType result{.isPointer = text.contains('*')};
  SmallVector<StringRef> words;
  SplitString(text, words, " *");
  for (StringRef word : words) {
    if (word.consume_front("vector["))
      word.consumeInteger(10, result.width);
    else if (!isQualifier(word))
      result.element.append(result.element.empty() ? "" : " ").append(word);
  }
  return result;
}

}  // namespace

std::optional<Signature> parseSignature(StringRef mangledName) {
  if (!mangledName.starts_with("_Z")) return std::nullopt;
  const std::string terminated = mangledName.str();
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(terminated.c_str()) || !demangler.isFunction()) return std::nullopt;

  Signature result{.name = takeText(demangler.getFunctionName(nullptr, nullptr))};
  const std::string list = takeText(demangler.getFunctionParameters(nullptr, nullptr));
  SmallVector<StringRef> parameters;
  SplitString(list, parameters, "(,)");
  for (const StringRef parameter : parameters)
    result.parameters.push_back(parseParameter(parameter));
  return result;
}

std::string mangledPrefix(StringRef name) { return ("_Z" + Twine(name.size()) + name).str(); }

std::optional<Signature> scalarOverload(Signature signature) {
  unsigned width = 1;
  for (ParameterType& parameter : signature.parameters) {
    if (parameter.width == 1) continue;
    if (width != 1 && parameter.width != width) return std::nullopt;
    width = std::exchange(parameter.width, 1);
  }
  if (width == 1) return std::nullopt;

  // Conversions alone have the width in their names, as in convert_int4_sat.
  if (signature.name.starts_with("convert_")) std::erase_if(signature.name, isDigit);
  return signature;
}

}  // namespace weft
