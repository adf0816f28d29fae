// Frees shared memory at once, whatever commands there are.
#pragma once

#include "runtime/host_checks/command_checks.h"
#include "runtime/host_checks/quarantine.h"

namespace weft {

// Fails as SvmAllocations::free does. `isInOrder` is for a free that is itself a command.
inline void freeShared(Context& context, void* pointer, bool isInOrder = false) {
  if (checksHost()) noteFree(context, pointer, isInOrder);
  Storage storage = context.svm().free(pointer);
  if (checksHost() && pointer) quarantine(std::move(storage));
}

}  // namespace weft
