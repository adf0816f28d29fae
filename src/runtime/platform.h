// The one platform.
#pragma once

#include "runtime/object.h"

namespace weft {

class Platform final : public Object<_cl_platform_id> {
 public:
  // Never destroyed, so that static destructors can still use OpenCL.
  static Platform& instance();
};

// The clock of profiling and of the host and device timers, which are one and the same.
cl_ulong timerNanoseconds();
cl_ulong timerResolution();

}  // namespace weft
