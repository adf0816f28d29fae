// Runs LLVM's backend. To set one up costs as much as to compile a small kernel, so they are
// reused.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <string>

#include "support/cpu_level.h"

namespace weft {

// The passes of LLVM's backend, less those that do nothing for a kernel.
class BackendPasses : public llvm::legacy::PassManager {
 public:
  BackendPasses(llvm::TargetMachine& machine, llvm::raw_pwrite_stream& output,
                llvm::CodeGenFileType type);
  void add(llvm::Pass* pass) override;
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
  MachineCode generateCode(llvm::Module& module);

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  llvm::SmallString<0> object_;
  llvm::raw_svector_ostream stream_{object_};
  BackendPasses passes_;
  size_t wear_ = 0;
};

}  // namespace weft
