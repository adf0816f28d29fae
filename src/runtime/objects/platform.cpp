#include "runtime/objects/platform.h"

#include "support/settings.h"

namespace weft {

Platform& Platform::instance() {
  static auto* const platform = [] {
    hostChecksAreOn = settings().checks.host;
    return new Platform;
  }();
  return *platform;
}

}  // namespace weft
