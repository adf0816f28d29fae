// The build sorts each file's list of names, so the lists are searched where they lie and a process
// sets nothing up. All overloads of a built-in are neighbours in a list.
#include "compiler/builtins/library_index.h"

#include <llvm/ADT/STLExtras.h>

#include <functional>

#include "compiler/builtins/signature.h"
#include "embedded/weft_builtins.h"

namespace weft {

using namespace llvm;

namespace {

// The sorted `lines`, from the first one that is not less than `key`.
StringRef linesFrom(StringRef lines, StringRef key) {
  size_t low = 0;
  size_t high = lines.size();
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    const size_t start = lines.rfind('\n', middle) + 1;
    const size_t end = lines.find('\n', middle);
    if (lines.slice(start, end) < key)
      low = end + 1;
    else
      high = start;
  }
  return lines.substr(low);
}

std::optional<LibraryFunction> findFirst(StringRef prefix, function_ref<bool(StringRef)> matches) {
  // The files come in pairs: bitcode, then its names.
  const std::span<const EmbeddedFile> files = builtinFiles();
  for (size_t i = 0; i < files.size(); i += 2) {
    StringRef lines = linesFrom(files[i + 1].contents, prefix);
    while (!lines.empty() && lines.starts_with(prefix)) {
      const auto [name, rest] = lines.split('\n');
      if (matches(name)) return LibraryFunction{name, &files[i]};
      lines = rest;
    }
  }
  return std::nullopt;
}

std::optional<LibraryFunction> findOverload(const Signature& signature) {
  return findFirst(mangledPrefix(signature.name),
                   [&](StringRef candidate) { return parseSignature(candidate) == signature; });
}

}  // namespace

std::optional<LibraryFunction> findInLibrary(StringRef name) {
  if (auto exact = findFirst(name, [&](StringRef candidate) { return candidate == name; }))
    return exact;
  const std::optional<Signature> signature = parseSignature(name);
  if (!signature) return std::nullopt;
  if (any_of(signature->parameters, std::mem_fn(&ParameterType::isPointer)))
    if (auto overload = findOverload(*signature)) return overload;
  const std::optional<Signature> scalar = scalarOverload(*signature);
  return scalar ? findOverload(*scalar) : std::nullopt;
}

}  // namespace weft
