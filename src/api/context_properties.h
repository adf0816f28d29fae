// The properties of a context, which clGetGLContextInfoKHR takes too.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <vector>

#include "runtime/gl/share_group.h"

namespace weft {

struct ContextProperties {
  std::vector<cl_context_properties> list;     // Empty for NULL, and otherwise with the final zero.
  std::shared_ptr<gl::ShareGroup> shareGroup;  // Null unless they name a GL context.
};

// A name or a value that is wrong in itself fails with `invalidCode`.
ContextProperties checkedContextProperties(const cl_context_properties* properties,
                                           cl_int invalidCode);

}  // namespace weft
