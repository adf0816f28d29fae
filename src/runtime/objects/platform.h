// The one platform.
#pragma once

#include "runtime/objects/object.h"

namespace weft {

class Platform final : public Object<_cl_platform_id> {
 public:
  // Never destroyed, so that static destructors can still use OpenCL.
  static Platform& instance();
};

}  // namespace weft
