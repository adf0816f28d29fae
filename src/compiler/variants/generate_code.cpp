#include "compiler/variants/generate_code.h"

#include <llvm/IR/DebugInfo.h>

#include "compiler/emit/entry/emit_entry.h"
#include "compiler/ir/annotations.h"
#include "compiler/lower/program_variables.h"
#include "compiler/pipeline.h"
#include "compiler/start_llvm.h"
#include "compiler/target/backend.h"
#include "compiler/target/target_machine.h"
#include "support/settings.h"

namespace weft {
namespace {

// Runs `prepare` on the program's module, and makes machine code of the result unless that says no.
MachineCode generate(const PortableProgram& program,
                     llvm::function_ref<bool(llvm::Module&, llvm::TargetMachine&)> prepare) {
  MachineCode code;
  withLlvm([&] {
    const Backend::Loan backend = Backend::borrow();
    llvm::LLVMContext context;
    // Reports name private variables.
    context.setDiscardValueNames(!settings().checks.any());
    const std::unique_ptr<llvm::Module> module = openProgram(program, context);
    if (prepare(*module, backend->machine())) code = backend->generateCode(*module);
  });
  return code;
}

}  // namespace

KernelObject generateKernel(const PortableProgram& program, size_t kernel, const VariantKey& key) {
  KernelObject result{.entryName = std::string(entryName), .grain = {1, 1, 1}};
  MachineCode code = generate(program, [&](llvm::Module& module, llvm::TargetMachine& machine) {
    Compilation job{module, machine, cpuLevel(), program, kernel, key, settings().packet};
    // It runs outside any command, so it has nowhere to report.
    if (job.info().name == initializerName) job.checks = {};
    for (const Step& step : pipeline()) {
      step.run(job);
      if (settings().verifiesSteps) verifyAfter(step, module);
      result.needsGroups = (job.spins || job.waitsOnGlobalMemory) && !key.runsByGroup;
      if (result.needsGroups) return false;
    }

    result.hasDebugInfo = !module.debug_compile_units().empty();
    if (result.hasDebugInfo) result.sourceCopies = referToSourceCopies(module);
    result.lanes = job.plan.layout.lanes();
    result.waits = job.waitsOnGlobalMemory;
    result.scratchBytes = job.scratch.totalBytes();
    result.unit = job.plan.runsByGroup ? Variant::Unit::workGroup : Variant::Unit::workItem;
    if (!job.plan.runsByGroup) {
      result.grain[job.plan.dimensions[0]] = job.plan.layout.columns;
      result.grain[job.plan.dimensions[1]] = job.plan.layout.rows;
    }
    return true;
  });
  result.object = std::move(code.object);
  result.stackBytes = code.stackBytes;
  return result;
}

VariablesObject generateVariables(const PortableProgram& program) {
  VariablesObject result;
  result.object = generate(program, [&](llvm::Module& module, llvm::TargetMachine& machine) {
                    result.names = keepOnlyVariables(module);
                    llvm::StripDebugInfo(module);
                    retarget(module, machine);
                    return true;
                  }).object;
  return result;
}

}  // namespace weft
