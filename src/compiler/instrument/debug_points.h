// Makes a kernel that was built with -g fit for a debugger, with no help from the other passes.
//
// Each source line starts with a debug point: a call that nothing moves past, and that takes the
// address of its function's frame (debug_frame.h). Points and frames cross barriers like any other
// call and private array. Only points keep a location, and the debug information is made of them.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Does nothing to a kernel that was built without -g.
// Needs: the isolated kernel, as the front end made it.
void addDebugPoints(llvm::Module& module);

bool hasDebugPoints(const llvm::Module& module);

// Drops all debug information but that of the points.
// Needs: no more inlining of the program's functions.
void stripLines(llvm::Module& module);

// Needs: the final code.  Leaves: an instruction to stop at in place of each point.
void lowerDebugPoints(llvm::Module& module);

}  // namespace weft
