// Frees unified memory that commands may still be using.
#pragma once

#include "runtime/objects/context.h"

namespace weft {

// Waits for the commands that were given the allocation. Any other kernel might still follow a
// pointer to it, so its bytes stay until every command that was enqueued before has ended.
void freeAfterUse(Context& context, const SvmAllocation& allocation);

}  // namespace weft
