#include "compiler/target/backend.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>

#include <atomic>

#include "compiler/target/keep_mask_extensions.h"
#include "compiler/target/split_long_blocks.h"
#include "compiler/target/target_machine.h"
#include "support/error.h"
#include "support/system.h"

namespace weft {

using namespace llvm;

namespace {

// Each has a cost, mostly in the analyses that it asks for, even where it finds nothing to do.
constexpr StringRef needlessPasses[] = {
    // For other languages.
    "gc-lowering", "shadow-stack-gc-lowering", "gc-analysis", "dwarf-eh-prepare",
    "objc-arc-contract", "callbrprepare", "indirectbr-expand", "funclet-layout",
    "fixup-statepoint-caller-saved", "stackmap-liveness",
    // For calls to the C library.
    "mergeicmps", "expand-memcmp", "replace-with-veclib", "partially-inline-libcalls",
    // For instrumentation, hardening and debuggers.
    "post-inline-ee-instrument", "safe-stack", "fentry-insert", "xray-instrumentation",
    "patchable-function", "kcfi", "machine-sanmd", "pseudo-probe-inserter", "x86-slh",
    "x86-lvi-load", "x86-lvi-ret", "x86-seses", "x86-return-thunks", "cfi-instr-inserter",
    "removeredundantdebugvalues", "livedebugvalues", "remove-loads-into-fake-uses",
    "stack-frame-layout", "regallocscoringpass",
    // For instruction sets and processors that are never chosen.
    "x86-lower-amx-intrinsics", "x86-lower-amx-type", "tilepreconfig", "x86-tile-config",
    "x86-lower-tile-copy", "x86-suppress-apx-for-relocation", "early-ifcvt", "post-RA-sched",
    // The pipeline runs these itself, on the few loops that gain by them.
    "canon-freeze", "loop-reduce",
    // It would finish one register's share of a wide operation before starting on the next, which
    // fills the processor's queue with instructions that wait for each other.
    "machine-scheduler",
    // A kernel is entered once for many work-items, so the cost of its prologue is nothing.
    "shrink-wrap"};

// A backend keeps a little from every module, and the room that the largest needed. So it retires
// after this much wear, which is counted in instructions.
constexpr size_t wearLimit = 100'000;
constexpr size_t wearPerModule = 500;

// Slots rather than a locked list, since a fork could leave the lock held.
std::atomic<Backend*> idleBackends[4];

// Stands in for LLVM's own handler, which prints warnings and ends the process at an error.
class Diagnostics : public DiagnosticHandler {
 public:
  Diagnostics(std::string& errors, size_t& stackBytes) : errors_(errors), stackBytes_(stackBytes) {}

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (const auto* frame = dyn_cast<DiagnosticInfoStackSize>(&diagnostic))
      stackBytes_ += frame->getStackSize();
    if (diagnostic.getSeverity() != DS_Error) return true;
    if (!errors_.empty()) errors_ += '\n';
    raw_string_ostream stream(errors_);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    return true;
  }

 private:
  std::string& errors_;
  size_t& stackBytes_;
};

void prepareForLoading(Module& module) {
  // What the object imports may lie more than 2 GiB from it, so it is reached through the GOT.
  for (GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration()) continue;
    value.setVisibility(GlobalValue::DefaultVisibility);
    value.setDSOLocal(false);
  }
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    // The warning is how the backend tells the size of a frame.
    function.addFnAttr("warn-stack-size", "0");
    // Nothing unwinds through a kernel.
    function.setDoesNotThrow();
    function.removeFnAttr(Attribute::UWTable);
    // Windows may write just below the stack pointer at any time.
    if (isWindows) function.addFnAttr(Attribute::NoRedZone);
  }
}

}  // namespace

BackendPasses::BackendPasses(TargetMachine& machine, raw_pwrite_stream& output,
                             CodeGenFileType type, Effort effort)
    : effort_(effort) {
  if (effort == Effort::low) machine.setOptLevel(CodeGenOptLevel::None);
  require(!machine.addPassesToEmitFile(*this, output, nullptr, type), CL_BUILD_PROGRAM_FAILURE,
          "LLVM cannot write code for this processor");
  // One instruction selector serves both efforts, so that they give the same bits.
  machine.setFastISel(false);
}

void BackendPasses::add(Pass* pass) {
  const PassInfo* info = Pass::lookupPassInfo(pass->getPassID());
  // The last pass on the IR.
  if (info && info->getPassArgument() == "stack-protector")
    legacy::PassManager::add(createSplitLongBlocksPass(effort_));
  if (info && info->getPassArgument() == "finalize-isel")
    legacy::PassManager::add(createKeepMaskExtensionsPass());
  if (info && is_contained(needlessPasses, info->getPassArgument()))
    delete pass;
  else
    legacy::PassManager::add(pass);
}

Backend::Backend(CpuLevel level)
    : machine_(createTargetMachine(level, cpuExtensions())),
      passes_(*machine_, stream_, CodeGenFileType::ObjectFile) {}

Backend::Loan Backend::borrow() {
  for (std::atomic<Backend*>& slot : idleBackends)
    if (Backend* idle = slot.exchange(nullptr)) return Loan(idle);
  return Loan(new Backend(cpuLevel()));
}

void Backend::GiveBack::operator()(Backend* backend) const {
  if (backend->wear_ < wearLimit && std::uncaught_exceptions() == 0)
    for (std::atomic<Backend*>& slot : idleBackends)
      if (Backend* none = nullptr; slot.compare_exchange_strong(none, backend)) return;
  delete backend;
}

MachineCode Backend::generateCode(Module& module, Effort effort) {
  prepareForLoading(module);
  wear_ += wearPerModule + module.getInstructionCount();

  std::string errors;
  size_t stackBytes = 0;
  LLVMContext& context = module.getContext();
  std::unique_ptr<DiagnosticHandler> previousHandler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<Diagnostics>(errors, stackBytes));
  if (effort == Effort::full) {
    passes_.run(module);
  } else {
    // Only huge kernels come here, so a backend of their own adds little.
    const std::unique_ptr<TargetMachine> machine = createTargetMachine(cpuLevel(), cpuExtensions());
    BackendPasses(*machine, stream_, CodeGenFileType::ObjectFile, effort).run(module);
  }
  context.setDiagnosticHandler(std::move(previousHandler));

  require(errors.empty(), CL_BUILD_PROGRAM_FAILURE, "code generation failed: {}", errors);
  return {std::string(std::exchange(object_, {})), stackBytes};
}

}  // namespace weft
