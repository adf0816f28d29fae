// A lane that spins until another lane of its packet lets go of a lock would spin for ever.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace weft {

// Whether its result can show what other work-items are doing meanwhile, as an atomic's can.
bool watchesOthers(const llvm::Instruction& instruction);

// The headers of the loops that may go on for as long as such an instruction gives some value.
llvm::SetVector<llvm::BasicBlock*> waitingLoops(llvm::Function& function);

// Whether there may be such a loop, in one function or across calls.
bool mayDeadlockInLockstep(llvm::Module& module);

}  // namespace weft
