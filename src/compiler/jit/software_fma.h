// Correctly rounded a * b + c on whole SSE registers, for processors with no such instruction.
// The backend would call the C library once for each lane.
#pragma once

#include <emmintrin.h>

#include <string_view>

namespace weft {

__m128 softwareFmaFloat(__m128 a, __m128 b, __m128 c);
__m128d softwareFmaDouble(__m128d a, __m128d b, __m128d c);

// What generated code calls them.
inline constexpr std::string_view softwareFmaFloatName = "__weft_fma_f4";
inline constexpr std::string_view softwareFmaDoubleName = "__weft_fma_d2";

}  // namespace weft
