// Makes source text, as editors save it and applications pass it, fit for Clang.
#pragma once

#include <string>
#include <string_view>

namespace weft {

// In bytes, with all headers.
inline constexpr size_t largestSource = size_t{128} << 20;

// Converts UTF-16 to UTF-8, and drops byte order marks, NULs and a final Ctrl-Z.
std::string decodeSource(std::string_view bytes);

}  // namespace weft
