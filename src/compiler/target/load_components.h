// A vector that is loaded only to be taken apart becomes one load for each component. A broadcast
// from memory then costs no shuffle, and no register holds the whole.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void loadComponents(llvm::Module& module);

}  // namespace weft
