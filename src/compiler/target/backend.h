// Runs LLVM's backend. To set one up costs as much as to compile a small kernel, so they are
// reused.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <string>

#include "compiler/kernel_plan.h"
#include "support/cpu_level.h"

namespace weft {

// The passes of LLVM's backend, less those that do nothing for a kernel. Sets the machine's
// level of optimisation to that of `effort`.
class BackendPasses : public llvm::legacy::PassManager {
 public:
  BackendPasses(llvm::TargetMachine& machine, llvm::raw_pwrite_stream& output,
                llvm::CodeGenFileType type, Effort effort = Effort::full);
  void add(llvm::Pass* pass) override;

 private:
  Effort effort_;
};

struct MachineCode {
  std::string object;     // A relocatable ELF object.
  size_t stackBytes = 0;  // Of the frames of all its functions together.
};

// Serves one thread at a time.
class Backend {
 public:
  struct GiveBack {
    void operator()(Backend* backend) const;
  };
  using Loan = std::unique_ptr<Backend, GiveBack>;

  explicit Backend(CpuLevel level);

  // A backend for cpuLevel(). The loan must outlast the modules that it compiles, because their
  // destructors call back into its passes.
  static Loan borrow();

  llvm::TargetMachine& machine() const { return *machine_; }

  // Changes `module` as it works. Fails with CL_BUILD_PROGRAM_FAILURE.
  MachineCode generateCode(llvm::Module& module, Effort effort = Effort::full);

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  llvm::SmallString<0> object_;
  llvm::raw_svector_ostream stream_{object_};
  BackendPasses passes_;
  size_t wear_ = 0;
};

}  // namespace weft
