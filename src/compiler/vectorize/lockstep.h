// A lane that spins until another lane of its packet lets go of a lock would spin for ever.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Whether some loop may go on for as long as an atomic or volatile access in it reads some value.
bool mayDeadlockInLockstep(llvm::Module& module);

}  // namespace weft
