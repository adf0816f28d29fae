// The runs of LLVM's own passes between Weft's. Each works on every function of a module.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace weft {

// Turns variables into registers, and little else. Works on a module for any target.
void promoteVariables(llvm::Module& module);
// The same for those that are only read and written whole, so that no bad access is lost.
void promoteWholeVariables(llvm::Module& module);

// Optimises the code of one work-item, in ways that leave its strides and branches readable.
void simplify(llvm::Module& module, llvm::TargetMachine& machine);

// Takes arithmetic on vectors apart into scalars. Loads and stores stay whole.
void splitVectors(llvm::Module& module, llvm::TargetMachine& machine);

// Takes widened code apart again, into one instruction for each lane in turn.
void splitLanes(llvm::Module& module, llvm::TargetMachine& machine);

// Gives control flow the form that Schedule and ShapeAnalysis need.
void normalize(llvm::Module& module);
void normalize(llvm::Function& function);

struct ScalarPasses {
  bool widensIndices = false;  // Only if no object has 2^31 bytes.
  bool vectorizesLoops = false;
  bool packsStatements = false;
  bool unrollsLoops = false;
};

// What a C compiler would add to `simplify`, for code that will not be widened.
void optimizeScalar(llvm::Function& function, llvm::TargetMachine& machine, ScalarPasses wanted);

// A brief pass over the finished code.
void cleanUp(llvm::Module& module, llvm::TargetMachine& machine);
// The least of it: the vectoriser's variables become registers, and what is unused goes.
void cleanUpBriefly(llvm::Module& module, llvm::TargetMachine& machine);

// For finished scalar code in which a work-item has just one loop, and waits for no other.
void pairItems(llvm::Module& module, llvm::TargetMachine& machine);

// Fits the counters of short loops to addressing modes. The backend leaves this out.
void reduceStrength(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace weft
