#include "compiler/lower/resolve_selects.h"

#include <llvm/IR/Instructions.h>

namespace weft {

using namespace llvm;

namespace {

void resolve(PHINode& phi) {
  for (Use& incoming : phi.incoming_values()) {
    auto* select = dyn_cast<SelectInst>(incoming);
    const auto* branch = dyn_cast<BranchInst>(phi.getIncomingBlock(incoming)->getTerminator());
    if (!select || !branch || branch->isUnconditional() ||
        branch->getCondition() != select->getCondition() ||
        branch->getSuccessor(0) == branch->getSuccessor(1))
      continue;
    const bool holds = branch->getSuccessor(0) == phi.getParent();
    incoming = holds ? select->getTrueValue() : select->getFalseValue();
  }
}

}  // namespace

void resolveSelects(Module& module) {
  for (Function& function : module)
    for (BasicBlock& block : function)
      for (PHINode& phi : block.phis()) resolve(phi);
}

}  // namespace weft
