// Finds the vector in memory that a store puts back in part, as an assignment to a component does.
#pragma once

#include <llvm/IR/Instructions.h>

namespace weft {

// A load or a store, not atomic, of a vector whose components have addresses.
bool isVectorAccess(const llvm::Instruction& instruction);

// Most built-ins that SPIR-V calls only compute, but no attribute says so. A collective may let
// other work-items write.
bool mayWrite(const llvm::Instruction& instruction);

// An optimiser may repeat the last steps of an address in each block that uses it.
bool isSameAddress(const llvm::Value* a, const llvm::Value* b);

// Whether `pointer` leads to `vector` just before `next` runs.
bool isInMemory(const llvm::Value* vector, const llvm::Value* pointer,
                const llvm::Instruction& next);

// The vectors that the stored one is pieced together from, nearest first.
llvm::SmallVector<llvm::Value*, 8> piecesOf(llvm::StoreInst& store);

// The piece that the stored vector replaces in memory, or null.
llvm::Value* findReplaced(llvm::StoreInst& store);

}  // namespace weft
