// Puts the tests of checked mode around a kernel's accesses. They are plain code for one work-item,
// so the vectoriser widens them with the rest.
// Needs: every call inlined, item parameters, and variables that no pass has taken apart.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/kernel_info.h"
#include "compiler/variant_key.h"
#include "support/settings.h"

namespace weft {

void addChecks(llvm::Function& kernel, const KernelInfo& info, const VariantKey& key,
               Checks checks);

}  // namespace weft
