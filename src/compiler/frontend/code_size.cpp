#include "compiler/frontend/code_size.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/builtin_table.h"

namespace weft {

using namespace llvm;

void CodeSize::add(const CodeSize& other) {
  instructions = SaturatingAdd(instructions, other.instructions);
  blocks = SaturatingAdd(blocks, other.blocks);
}

CodeSize CodeSizes::ofKernel(Function& kernel) {
  CodeSize size = factsOf(kernel).size;
  Globals roots;
  roots.insert(&kernel);
  for (const GlobalValue* global : reachability_.from(roots))
    if (const auto* function = dyn_cast<Function>(global); function && function != &kernel)
      if (const Facts facts = factsOf(*function); !facts.holdsBarrier) size.add(facts.size);
  return size;
}

CodeSizes::Facts CodeSizes::factsOf(const Function& function) {
  if (const auto known = facts_.find(&function); known != facts_.end()) return known->second;
  Facts facts = {{function.getInstructionCount(), function.size()},
                 function.isDeclaration() && builtinOf(function).has(Builtin::holdsBarrier)};
  for (const Instruction& instruction : instructions(function)) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->getCalledFunction()) continue;
    const Facts callee = factsOf(*call->getCalledFunction());
    if (!callee.holdsBarrier) continue;
    facts.holdsBarrier = true;
    facts.size.add(callee.size);
  }
  return facts_[&function] = facts;
}

}  // namespace weft
