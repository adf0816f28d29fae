// What the calls for sharing with GL and with Direct3D have in common.
#pragma once

#include <vector>

#include "runtime/memory/memory.h"
#include "runtime/sharing/original.h"
#include "runtime/sharing/shared_memory.h"

namespace weft {

// Fails with CL_INVALID_VALUE for flags that an object with an original cannot have.
void checkSharingFlags(cl_mem_flags flags);

Ref<Memory> makeMemoryFor(Context& context, cl_mem_flags flags,
                          std::unique_ptr<sharing::Original> original);

// Null unless the object itself was created from an original of that kind.
template <class Kind>
Kind* originalOf(const Memory& memory) {
  if (!memory.sharedMemory() || memory.parent()) return nullptr;
  return dynamic_cast<Kind*>(&memory.sharedMemory()->original());
}

// The objects of an acquire or a release. `check` gets each, with the words that name it.
std::vector<Ref<Memory>> checkedSharedObjects(const Context& context, cl_uint count,
                                              const cl_mem* handles,
                                              FunctionRef<void(const Memory&, const char*)> check);

}  // namespace weft
