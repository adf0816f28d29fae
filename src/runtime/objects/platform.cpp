#include "runtime/objects/platform.h"

namespace weft {

Platform& Platform::instance() {
  static auto* const platform = new Platform;
  return *platform;
}

}  // namespace weft
