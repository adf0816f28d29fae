// A file that the build put inside the driver. See cmake/Embed.cmake.
#pragma once

#include <string_view>

namespace weft {

struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;
};

}  // namespace weft
