#include "compiler/variants/generate_code.h"

#include <llvm/IR/DebugInfo.h>

#include "compiler/emit/entry/emit_entry.h"
#include "compiler/ir/annotations.h"
#include "compiler/lower/program_variables.h"
#include "compiler/pipeline/stages.h"
#include "compiler/start_llvm.h"
#include "compiler/target/backend.h"
#include "compiler/target/target_machine.h"
#include "os/timer.h"
#include "support/settings.h"

namespace weft {
namespace {

// Runs `prepare` on the program's module, and makes machine code of the result with the effort
// that it returns, if any.
MachineCode generate(
    const PortableProgram& program,
    llvm::function_ref<std::optional<Effort>(llvm::Module&, llvm::TargetMachine&)> prepare) {
  MachineCode code;
  withLlvm([&] {
    const Backend::Loan backend = Backend::borrow();
    llvm::LLVMContext context;
    // Reports name private variables.
    context.setDiscardValueNames(!settings().checks.any());
    const std::unique_ptr<llvm::Module> module = openProgram(program, context);
    if (const std::optional<Effort> effort = prepare(*module, backend->machine()))
      code = backend->generateCode(*module, *effort);
  });
  return code;
}

}  // namespace

KernelObject generateKernel(const PortableProgram& program, size_t kernel, const VariantKey& key,
                            const std::optional<Plan>& given) {
  KernelObject result{.entryName = std::string(entryName), .grain = {1, 1, 1}};
  uint64_t start = 0;
  MachineCode code = generate(program, [&](llvm::Module& module, llvm::TargetMachine& machine) {
    start = threadNanoseconds();  // After LLVM's start, which no further plan will pay for.
    Compilation job{module, machine, cpuLevel(), program, kernel, key, settings().packet};
    // It runs outside any command, so it has nowhere to report.
    if (job.info().name == initializerName) job.checks = {};
    const KernelSummary summary = analyse(job);
    result.needsGroups = summary.waits() && !key.runsByGroup;
    if (result.needsGroups) return std::optional<Effort>();
    result.boundArguments = summary.boundArguments;
    result.plans = given ? std::vector{*given} : propose(job, summary);
    const Plan& plan = result.plans.front();
    result.scratchBytes = emit(job, summary, plan).scratchBytes;

    result.hasDebugInfo = !module.debug_compile_units().empty();
    if (result.hasDebugInfo) result.sourceCopies = referToSourceCopies(module);
    result.waits = summary.waitsOnGlobalMemory;
    result.flushesDenormals = summary.flushesDenormals;
    result.unit = plan.runsByGroup ? Variant::Unit::workGroup : Variant::Unit::workItem;
    if (!plan.runsByGroup) {
      // Longer strips gain less than threads lose by uneven shares.
      constexpr unsigned longestGrain = 1024;
      result.grain[plan.dimensions[0]] =
          std::min(plan.layout.columns * plan.strip.packets.columns, longestGrain);
      result.grain[plan.dimensions[1]] = plan.layout.rows * plan.strip.packets.rows;
    }
    return std::optional(plan.effort);
  });
  result.object = std::move(code.object);
  result.stackBytes = code.stackBytes;
  result.compileNanoseconds = threadNanoseconds() - start;
  return result;
}

VariablesObject generateVariables(const PortableProgram& program) {
  VariablesObject result;
  result.object = generate(program, [&](llvm::Module& module, llvm::TargetMachine& machine) {
                    result.names = keepOnlyVariables(module);
                    llvm::StripDebugInfo(module);
                    retarget(module, machine);
                    return Effort::full;
                  }).object;
  return result;
}

}  // namespace weft
