// The steps from a portable program to the IR of one variant of one kernel, ready for the backend.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <span>

#include "compiler/emit/regions/split_barriers.h"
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
  // The kernel's plans, best first. The step "plan" proposes them unless they are given.
  std::vector<Plan> plans{};

  // What earlier steps leave for later ones.
  unsigned subGroupLanes = 0;  // As in PlanRequest.
  // As in Waits.
  bool spins = false;
  bool waitsOnGlobalMemory = false;
  Plan plan{};
  ScratchLayout scratch{checks.any() ? 1U : 0U};
  Regions regions{};

  const KernelInfo& info() const { return program.kernelAt(kernel); }
};

struct Step {
  const char* name;
  void (*run)(Compilation&);
};

std::span<const Step> pipeline();

// Fails with what LLVM's verifier finds in the module that `step` has just left.
void verifyAfter(const Step& step, const llvm::Module& module);

// Reads function bodies only when they are asked for.
std::unique_ptr<llvm::Module> openProgram(const PortableProgram& program,
                                          llvm::LLVMContext& context);

}  // namespace weft
