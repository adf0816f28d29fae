// The limits on images and samplers that the device reports.
#pragma once

#include <cstddef>

namespace weft::limits {

inline constexpr size_t image2dSize = 16384;  // Also the width of a 1D image.
inline constexpr size_t image3dSize = 2048;
inline constexpr size_t imageArraySize = 2048;
inline constexpr size_t imageBufferPixels = size_t{1} << 27;
// For a 2D image made from a buffer, in pixels.
inline constexpr unsigned imagePitchAlignment = 1;
inline constexpr unsigned imageBaseAlignment = 1;
// For each of read-only, write-only and read-write.
inline constexpr unsigned imageArguments = 128;
inline constexpr unsigned samplerArguments = 128;

}  // namespace weft::limits
