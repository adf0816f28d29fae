// What the platform and its device say about themselves alike.
#pragma once

#include <CL/cl.h>

#include <string>
#include <string_view>
#include <vector>

namespace weft {

// Programs switch to code of their own if the vendor's name holds that of a chip maker.
inline constexpr std::string_view vendorName = "The Weft project";
inline constexpr std::string_view profileName = "FULL_PROFILE";
inline constexpr std::string_view versionName = "OpenCL 3.1 Weft " WEFT_VERSION;
inline constexpr cl_version numericVersion = CL_MAKE_VERSION(3, 1, 0);

cl_name_version nameVersion(std::string_view name, cl_version version);
std::vector<cl_name_version> extensionsWithVersion();
std::string extensionNames();

}  // namespace weft
