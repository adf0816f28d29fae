#include "compiler/lower/denormal_mode.h"

namespace weft {

void declareDenormalsFlushed(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      function.addFnAttr("denormal-fp-math", llvm::DenormalMode::getPreserveSign().str());
}

}  // namespace weft
