// Turns OpLine into the debug locations that Clang would give.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "compiler/spirv/translation.h"

namespace weft::spirv {

// Does nothing for a module that has no lines.
class SourceLines {
 public:
  explicit SourceLines(Translation& translation);

  void enter(llvm::Function& function);
  // For the instructions that are added from now on.
  void follow(const Instruction& line);
  void forget();
  void finish();

 private:
  llvm::DIFile* fileOf(const Instruction& line);

  Translation& translation_;
  llvm::DIBuilder builder_;
  llvm::DICompileUnit* unit_ = nullptr;
  llvm::DISubprogram* function_ = nullptr;
};

}  // namespace weft::spirv
