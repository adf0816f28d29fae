#include "compiler/target/target_machine.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

#include "compiler/versions/llvm.h"
#include "support/error.h"
#include "support/processor.h"

namespace weft {

using namespace llvm;

namespace {

// With VBMI as well, LLVM 22 never finishes lowering some shuffles of 64 bytes.
constexpr StringLiteral byteFeatures = ",+avx512vbmi2,+avx512vnni";

struct Processor {
  StringRef name;
  StringRef tuning;
};

// Without these tunings, LLVM splits gathers into single loads and avoids 512-bit registers.
Processor processorFor(CpuLevel level) {
  if (level == CpuLevel::neon) return {"generic", "+neon"};
  if (level == CpuLevel::avx512) return {"x86-64-v4", "+fast-gather,-prefer-256-bit"};
  if (level == CpuLevel::avx2) return {"x86-64-v3", "+fast-gather"};
  return {"x86-64-v2", ""};
}

// LLVM has cheaper ways for huge functions, but its thresholds suit code that is far less branchy.
void lowerThresholds() {
  constexpr std::pair<StringRef, StringRef> thresholds[] = {
      // In blocks. Below it, CodeGenPrepare starts over after each change to the control flow.
      {"cgpp-huge-func", "600"},
      // The edges that the register allocator visits to split one live range.
      {"grow-region-complexity-budget", "2000"}};
  for (const auto& [name, value] : thresholds)
    if (cl::Option* option = cl::getRegisteredOptions().lookup(name))
      option->addOccurrence(0, name, value);
}

const Target& findTarget(const Triple& triple) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    // LLVM aborts if it meets inline assembly and has no parser for it.
    InitializeNativeTargetAsmParser();
    lowerThresholds();
  });
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(asArgument(triple), problem);
  require(target != nullptr, CL_COMPILER_NOT_AVAILABLE, "LLVM has no code generator: {}", problem);
  return *target;
}

template <class FunctionOrCall>
void useHostConvention(FunctionOrCall& value) {
  const CallingConv::ID convention = value.getCallingConv();
  if (convention == CallingConv::SPIR_FUNC || convention == CallingConv::SPIR_KERNEL)
    value.setCallingConv(CallingConv::C);
}

}  // namespace

CpuExtensions cpuExtensions() {
  return cpuLevel() == CpuLevel::avx512 && processor::hasByteExtensions() ? CpuExtensions::forBytes
                                                                          : CpuExtensions::none;
}

CpuExtensions extensionsOf(const TargetMachine& machine) {
  return machine.getTargetFeatureString().ends_with(byteFeatures) ? CpuExtensions::forBytes
                                                                  : CpuExtensions::none;
}

std::unique_ptr<TargetMachine> createTargetMachine(CpuLevel level, CpuExtensions extensions) {
  const Triple triple(isAArch64 ? "aarch64-unknown-linux-gnu" : "x86_64-unknown-linux-gnu");
  const Processor processor = processorFor(level);
  std::string features = processor.tuning.str();
  if (extensions == CpuExtensions::forBytes) features += byteFeatures;
  TargetOptions options;
  // Left to itself, the backend would fuse differently at different widths.
  options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(findTarget(triple).createTargetMachine(
      asArgument(triple), processor.name, features, options, Reloc::PIC_, CodeModel::Small));
}

void retarget(Module& module, const TargetMachine& machine) {
  module.setTargetTriple(asArgument(machine.getTargetTriple()));
  module.setDataLayout(machine.createDataLayout());

  AttributeMask stale;
  for (const char* name : {"target-cpu", "target-features", "tune-cpu", "frame-pointer",
                           "min-legal-vector-width", "prefer-vector-width"})
    stale.addAttribute(name);

  for (Function& function : module) {
    function.removeFnAttrs(stale);
    useHostConvention(function);
    for (Instruction& instruction : instructions(function))
      if (auto* call = dyn_cast<CallBase>(&instruction)) useHostConvention(*call);
  }
}

}  // namespace weft
