// Runs the pipeline piece by piece.
#pragma once

#include "compiler/pipeline.h"
#include "tools/offline/kernel_choice.h"

namespace weft {

// Fails with CL_INVALID_VALUE.
const Step& stepNamed(std::string_view name);

// Gives `work` a compilation in which no step has run.
void withCompilation(const KernelChoice& choice, llvm::function_ref<void(Compilation&)> work);

// Both start with a comment that gives the plan.
void printIr(const Compilation& job, llvm::raw_ostream& output);
void printAssembly(Compilation& job, llvm::raw_pwrite_stream& output);

}  // namespace weft
