#include "compiler/target/keep_mask_extensions.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace weft {

using namespace llvm;

namespace {

// LLVM does not install the numbers of a target's instructions, so they go by their names. The ends
// of those differ between releases.
constexpr std::pair<StringLiteral, StringLiteral> replacements[] = {
    {"KMOVBkk", "KORB"}, {"KMOVWkk", "KORW"}, {"KMOVDkk", "KORD"}};

class KeepMaskExtensions : public MachineFunctionPass {
 public:
  KeepMaskExtensions() : MachineFunctionPass(id_) {}

  StringRef getPassName() const override { return "Keep mask extensions"; }

 protected:
  void getAnalysisUsage(AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction& function) override {
    const TargetInstrInfo& table = *function.getSubtarget().getInstrInfo();
    bool hasChanged = false;
    for (MachineBasicBlock& block : function)
      for (MachineInstr& instruction : block) {
        if (!instruction.isMoveReg()) continue;
        for (const auto& [move, combination] : replacements)
          if (table.getName(instruction.getOpcode()) == move) {
            instruction.setDesc(describe(table, combination));
            instruction.addOperand(MachineOperand(instruction.getOperand(1)));
            hasChanged = true;
          }
      }
    return hasChanged;
  }

 private:
  const MCInstrDesc& describe(const TargetInstrInfo& table, StringRef start) {
    unsigned& opcode = opcodes_[start];
    while (!table.getName(opcode).starts_with(start)) ++opcode;
    return table.get(opcode);
  }

  static inline char id_ = 0;
  StringMap<unsigned> opcodes_;
};

}  // namespace

Pass* createKeepMaskExtensionsPass() { return new KeepMaskExtensions(); }

}  // namespace weft
