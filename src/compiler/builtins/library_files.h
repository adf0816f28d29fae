// The files of the embedded library that have been opened in one context.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/builtins/library_index.h"

namespace weft {

class LibraryFiles {
 public:
  explicit LibraryFiles(llvm::LLVMContext& context) : context_(context) {}

  // Opens its file if need be, and leaves its body unread.
  llvm::Function& find(const LibraryFunction& function);
  static void readBody(llvm::Function& function);
  void close() { files_.clear(); }

  // Whether the library has a function for `name` that cannot be called with `type`. A mangled name
  // says nothing of the result.
  bool contradicts(llvm::StringRef name, const llvm::FunctionType& type);

 private:
  llvm::LLVMContext& context_;
  llvm::DenseMap<const EmbeddedFile*, std::unique_ptr<llvm::Module>> files_;
};

}  // namespace weft
