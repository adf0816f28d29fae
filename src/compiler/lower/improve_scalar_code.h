// Optimises a kernel that runs one work-item at a time, as a C compiler would. Its results keep
// their bits. Packets get none of this, since it hides strides and multiplies branches.
// Needs: normalised control flow, and item parameters.  Leaves: normalised control flow.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/kernel_plan.h"
#include "compiler/variant_key.h"
#include "support/cpu_level.h"

namespace weft {

// `roots` are the kernel or its regions. What they call is improved too.
void improveScalarCode(llvm::ArrayRef<llvm::Function*> roots, const Plan& plan,
                       const VariantKey& key, CpuLevel level, llvm::TargetMachine& machine);

}  // namespace weft
