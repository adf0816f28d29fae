// A frame is a private array in which a debugger finds a function's variables. It holds the global
// id, a copy of each variable that will live in registers, and the address of each other. So the
// kernel's own code is compiled as ever, and to change a copy has no effect.
#pragma once

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Instructions.h>

namespace weft {

// Needs: the variables as the front end declared them.  Leaves: the frame in place of those
// declarations, and a note of its layout in the module.
llvm::Value* addDebugFrame(llvm::Function& function);

// In both, `slot` holds the address of the frame of the function that `place` lies in.
void declareVariables(llvm::DIBuilder& description, llvm::AllocaInst& slot,
                      const llvm::DILocation& place);
// As __global_id, in the scope of `place`.
void declareGlobalId(llvm::DIBuilder& description, llvm::AllocaInst& slot,
                     const llvm::DILocation& place);

}  // namespace weft
