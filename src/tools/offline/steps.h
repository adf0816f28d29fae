// Runs the stages of the compiler for a tool, which may leave steps out.
#pragma once

#include "compiler/pipeline/stages.h"
#include "tools/offline/kernel_choice.h"

namespace weft {

// Gives `work` a compilation in which no step has run.
void withCompilation(const KernelChoice& choice, llvm::function_ref<void(Compilation&)> work);

struct StageResults {
  KernelSummary summary;
  Plan first;  // Of those that are proposed.
  Plan plan;
  EmittedKernel code;
};

// All three, with the first plan unless one is given.
StageResults runStages(const Compilation& job, const std::optional<Plan>& given = {});

// Both start with a comment that gives the plan.
void printIr(const Compilation& job, const Plan& plan, llvm::raw_ostream& output);
void printAssembly(const Compilation& job, const Plan& plan, llvm::raw_pwrite_stream& output);

}  // namespace weft
