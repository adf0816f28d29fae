// The one table of what the device supports. It feeds the device queries and the front end.
#pragma once

#include <CL/cl.h>

#include <span>
#include <string_view>

namespace weft {

struct Feature {
  enum class Kind {
    apiExtension,       // In CL_DEVICE_EXTENSIONS; kernels see nothing of it.
    languageExtension,  // In CL_DEVICE_EXTENSIONS, and a macro in kernels.
    languageFeature,    // In CL_DEVICE_OPENCL_C_FEATURES, and a macro from OpenCL C 3.0 on.
  };

  std::string_view name;
  cl_version version;
  Kind kind;

  bool isExtension() const { return kind != Kind::languageFeature; }
};

std::span<const Feature> features();

// The versions of OpenCL C that CL_DEVICE_OPENCL_C_ALL_VERSIONS lists.
std::span<const cl_version> languageVersions();

}  // namespace weft
