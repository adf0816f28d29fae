// Correctly rounded a * b + c on whole SSE registers, for processors with no such instruction.
// The backend would call the C library once for each lane.
#pragma once

#include <string_view>

namespace weft {

using Floats = float __attribute__((vector_size(16)));
using Doubles = double __attribute__((vector_size(16)));

Floats softwareFmaFloat(Floats a, Floats b, Floats c);
Doubles softwareFmaDouble(Doubles a, Doubles b, Doubles c);

// What generated code calls them.
inline constexpr std::string_view softwareFmaFloatName = "__weft_fma_f4";
inline constexpr std::string_view softwareFmaDoubleName = "__weft_fma_d2";

}  // namespace weft
