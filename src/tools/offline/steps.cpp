#include "tools/offline/steps.h"

#include "compiler/start_llvm.h"
#include "compiler/target/backend.h"
#include "compiler/target/target_machine.h"
#include "support/error.h"

namespace weft {

const Step& stepNamed(std::string_view name) {
  std::string names;
  for (const Step& step : pipeline()) {
    if (step.name == name) return step;
    names += fmt::format(" {}", step.name);
  }
  fail(CL_INVALID_VALUE, "there is no step '{}'; the steps are{}", name, names);
}

void withCompilation(const KernelChoice& choice, llvm::function_ref<void(Compilation&)> work) {
  withLlvm([&] {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(choice.level);
    const std::unique_ptr<llvm::Module> module = openProgram(choice.program, context);
    Compilation job{*module,       *machine,   choice.level,     choice.program,
                    choice.kernel, choice.key, settings().packet};
    work(job);
  });
}

void printIr(const Compilation& job, llvm::raw_ostream& output) {
  output << "; packet: " << describe(job.plan) << '\n' << job.module;
}

void printAssembly(Compilation& job, llvm::raw_pwrite_stream& output) {
  output << "# packet: " << describe(job.plan) << '\n';
  BackendPasses(job.machine, output, llvm::CodeGenFileType::AssemblyFile).run(job.module);
}

}  // namespace weft
