// The properties of a context, which clGetGLContextInfoKHR takes too.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <vector>

#include "runtime/sharing/graphics_context.h"

namespace weft {

struct ContextProperties {
  std::vector<cl_context_properties> list;  // Empty for NULL, and otherwise with the final zero.
  // Null unless they name a GL context or a Direct3D device.
  std::shared_ptr<sharing::GraphicsContext> graphics;
};

// A name or a value that is wrong in itself fails with `invalidCode`.
ContextProperties checkedContextProperties(const cl_context_properties* properties,
                                           cl_int invalidCode);

}  // namespace weft
