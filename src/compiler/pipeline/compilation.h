// What the stages that compile one variant of one kernel are given. They change only the module.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/pipeline/step.h"
#include "compiler/plan/choose_plan.h"
#include "compiler/portable_program.h"
#include "support/settings.h"

namespace weft {

struct Compilation {
  llvm::Module& module;
  llvm::TargetMachine& machine;
  CpuLevel level;
  const PortableProgram& program;
  size_t kernel;
  VariantKey key;
  PacketSize forcedPacket{};
  PlanNotice planNotice{};
  Checks checks = settings().checks;
  StepRunner step{module, settings().verifiesSteps};

  const KernelInfo& info() const { return program.kernelAt(kernel); }
  // From the step isolate-kernel until split-barriers.
  llvm::Function& function() const;
};

// Reads function bodies only when they are asked for.
std::unique_ptr<llvm::Module> openProgram(const PortableProgram& program,
                                          llvm::LLVMContext& context);

}  // namespace weft
