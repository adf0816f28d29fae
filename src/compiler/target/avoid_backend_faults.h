// With AVX-512, LLVM 22's backend miscompiles two patterns. This puts a fence in each, which costs
// no instruction but keeps the backend from combining what comes before with what comes after.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void avoidBackendFaults(llvm::Module& module);

}  // namespace weft
