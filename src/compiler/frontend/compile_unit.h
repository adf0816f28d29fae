// Compiles one unit, of OpenCL C or of SPIR-V, to unoptimised spir64 IR.
#pragma once

#include "compiler/frontend/run_clang.h"

namespace weft {

// Returns null if it wrote an error to the log.
std::unique_ptr<llvm::Module> compileUnit(const UnitInput& input, llvm::LLVMContext& context,
                                          llvm::raw_ostream& log);

}  // namespace weft
