// What a kernel's pointer parameter may say of its buffer. lower/describe_buffers.h sets these.
#pragma once

#include <llvm/IR/Argument.h>

namespace weft {

// It is one of the kernel's own, so it points into an object.
inline constexpr llvm::StringLiteral bufferAttribute = "weft.buffer";
// No other parameter with it leads into the same memory. Unlike noalias, it does not let an access
// move across a barrier.
inline constexpr llvm::StringLiteral distinctAttribute = "weft.distinct";
// The kernel only writes there, and more than the caches hold.
inline constexpr llvm::StringLiteral streamedAttribute = "weft.streamed";

// Of an atomic addition, with the index of its parameter: nothing else in the kernel touches that
// buffer, nor could tell anyone when the addition has been made.
inline constexpr llvm::StringLiteral tallyMark = "weft.tally";

// The parameter with `attribute` that `pointer` comes from, or null.
const llvm::Argument* bufferWith(llvm::StringRef attribute, const llvm::Value* pointer);

}  // namespace weft
