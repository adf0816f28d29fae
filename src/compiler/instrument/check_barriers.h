// Tells the driver of each work-item that comes to a barrier, and of what that barrier fences.
#pragma once

#include "compiler/instrument/check_calls.h"

namespace weft {

// Needs: built-ins that are not yet linked, since those leave nothing of a barrier's flags.
void markBarriers(llvm::Module& module);
void reportMarkedBarriers(llvm::Module& module, CheckCalls& calls);

}  // namespace weft
