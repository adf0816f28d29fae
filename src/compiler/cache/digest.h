// A hash that is long enough to stand for what it was taken of.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weft {

using Digest = std::array<uint64_t, 2>;

Digest digestOf(std::string_view bytes);

}  // namespace weft
