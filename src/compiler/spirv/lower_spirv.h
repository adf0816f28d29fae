// From SPIR-V to the unoptimised spir64 IR that Clang makes of OpenCL C.
#pragma once

#include <llvm/IR/FMF.h>
#include <llvm/IR/Module.h>

#include "compiler/spirv/module.h"

namespace weft::spirv {

// Every floating-point operation gets at least `mathFlags`. Returns null if it wrote an error to
// the log.
std::unique_ptr<llvm::Module> lowerSpirv(const Module& input, llvm::FastMathFlags mathFlags,
                                         llvm::LLVMContext& context, llvm::raw_ostream& log);

}  // namespace weft::spirv
