#include "compiler/builtins/library_files.h"

#include <llvm/Bitcode/BitcodeReader.h>

#include "compiler/builtins/derive_overload.h"
#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

void checkRead(llvm::Error error) {
  if (error)
    fail(CL_BUILD_PROGRAM_FAILURE, "the built-in library is unreadable: {}",
         toString(std::move(error)));
}

}  // namespace

Function& LibraryFiles::find(const LibraryFunction& function) {
  std::unique_ptr<Module>& file = files_[function.bitcode];
  if (!file) {
    const MemoryBufferRef bitcode(function.bitcode->contents, function.bitcode->name);
    checkRead(getLazyBitcodeModule(bitcode, context_).moveInto(file));
  }
  return *file->getFunction(function.name);
}

void LibraryFiles::readBody(Function& function) { checkRead(function.materialize()); }

bool LibraryFiles::contradicts(StringRef name, const FunctionType& type) {
  const std::optional<LibraryFunction> found = findInLibrary(name);
  if (!found) return false;
  const FunctionType& own = *find(*found).getFunctionType();
  if (found->name == name) return &type != &own;
  return !canDeriveOverload(type, *parseSignature(name), own, *parseSignature(found->name));
}

}  // namespace weft
