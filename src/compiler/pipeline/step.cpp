#include "compiler/pipeline/step.h"

#include <llvm/IR/Verifier.h>

#include "support/error.h"

namespace weft {
namespace {

void runVerified(const llvm::Module& module, const Step& step, StepRunner::Work work) {
  if (const char* missing = firstMissing(step.needs, module))
    fail(CL_OUT_OF_RESOURCES, "step '{}' needs {}", step.name, missing);
  work();
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(module, &stream))
    fail(CL_OUT_OF_RESOURCES, "the IR is broken after step '{}': {}", step.name, problems);
  if (const char* missing = firstMissing(step.leaves, module))
    fail(CL_OUT_OF_RESOURCES, "step '{}' should have left {}", step.name, missing);
}

}  // namespace

void StepRunner::operator()(const Step& step, Work work) const {
  if ((isWanted && !isWanted(step)) || !step.applies) return;
  const auto run = [&] { wrapper ? wrapper(step, work) : work(); };
  verifies ? runVerified(module, step, run) : run();
}

}  // namespace weft
