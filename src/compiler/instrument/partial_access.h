// What becomes of an access that has failed its check. As much is carried out as does no harm, so
// that a program computes what it does unchecked. What is not carried out reads zeros.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

// The number of places at which `bytes` fit into an object of `limit` bytes.
llvm::Value* countPlaces(llvm::IRBuilder<>& builder, llvm::Value* bytes, llvm::Value* limit);

// Both add blocks at the builder's place, and return the result if there is one.
llvm::Value* repeatIf(llvm::IRBuilder<>& builder, llvm::Value* condition,
                      const llvm::Instruction& access);
// For a plain load or store that starts `place` bytes into an object of `limit` bytes. Each element
// that lies inside is read or written, and counts on no more than `alignment`.
llvm::Value* repeatInside(llvm::IRBuilder<>& builder, llvm::Instruction& access, llvm::Value* place,
                          llvm::Value* limit, llvm::Align alignment);

}  // namespace weft
