#include "../dispatch_entry.h"
#include "api/windows/direct3d_calls.h"

namespace weft {

std::span<const DispatchEntry> direct3dEntries() {
#define WEFT_LISTED(name) ENTRY(name),
  static const DispatchEntry entries[] = {WEFT_DIRECT3D_CALLS(WEFT_LISTED)};
  return entries;
}

}  // namespace weft
