// C++ for OpenCL may need code to give program-scope variables their first values. This gathers
// that code into one more kernel, the module's last, which the application does not see. Needs: a
// linked program.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void joinConstructors(llvm::Module& module);

}  // namespace weft
