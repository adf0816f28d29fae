// Notes on the kernel's pointer parameters what the variant knows about their buffers.
// Needs: built-ins inlined, and variables in registers.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/kernel_info.h"
#include "compiler/variant_key.h"

namespace weft {

void describeBuffers(llvm::Function& kernel, const KernelInfo& info, const VariantKey& key);

// Whether the code takes a pointer from memory or from a number. With system SVM, that may lead to
// an object of any size.
bool mayLeaveItsBuffers(const llvm::Module& module);

}  // namespace weft
