// Notes on the kernel's pointer parameters what the variant knows about their buffers.
// Needs: built-ins inlined, and variables in registers.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/kernel_info.h"
#include "compiler/variant_key.h"

namespace weft {

// It is one of the kernel's own, so it points into an object.
inline constexpr llvm::StringLiteral bufferAttribute = "weft.buffer";
// No other parameter with it leads into the same memory. Unlike noalias, it does not let an access
// move across a barrier.
inline constexpr llvm::StringLiteral distinctAttribute = "weft.distinct";
// The kernel only writes there, and more than the caches hold.
inline constexpr llvm::StringLiteral streamedAttribute = "weft.streamed";

void describeBuffers(llvm::Function& kernel, const KernelInfo& info, const VariantKey& key);

// Whether the code takes a pointer from memory or from a number. With system SVM, that may lead to
// an object of any size.
bool mayLeaveItsBuffers(const llvm::Module& module);

// The parameter with `attribute` that `pointer` comes from, or null.
const llvm::Argument* bufferWith(llvm::StringRef attribute, const llvm::Value* pointer);

}  // namespace weft
