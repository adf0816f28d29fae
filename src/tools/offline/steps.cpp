#include "tools/offline/steps.h"

#include "compiler/start_llvm.h"
#include "compiler/target/backend.h"
#include "compiler/target/target_machine.h"

namespace weft {

void withCompilation(const KernelChoice& choice, llvm::function_ref<void(Compilation&)> work) {
  withLlvm([&] {
    llvm::LLVMContext context;
    // Code with a given plan has run on this processor.
    const std::unique_ptr<llvm::TargetMachine> machine =
        choice.plan ? createTargetMachine(choice.level, cpuExtensions())
                    : createTargetMachine(choice.level);
    const std::unique_ptr<llvm::Module> module = openProgram(choice.program, context);
    Compilation job{*module,       *machine,   choice.level,     choice.program,
                    choice.kernel, choice.key, settings().packet};
    work(job);
  });
}

StageResults runStages(const Compilation& job, const std::optional<Plan>& given) {
  const KernelSummary summary = analyse(job);
  const Plan first = propose(job, summary).front();
  const Plan plan = given.value_or(first);
  return {summary, first, plan, emit(job, summary, plan)};
}

void printIr(const Compilation& job, const Plan& plan, llvm::raw_ostream& output) {
  output << "; packet: " << describe(plan) << '\n' << job.module;
}

void printAssembly(const Compilation& job, const Plan& plan, llvm::raw_pwrite_stream& output) {
  output << "# packet: " << describe(plan) << '\n';
  BackendPasses(job.machine, output, llvm::CodeGenFileType::AssemblyFile, plan.effort)
      .run(job.module);
}

}  // namespace weft
