// The bytes that a rectangular region covers.
#pragma once

#include "exec/transfer.h"

namespace weft {

struct Footprint {
  static Footprint ofRange(std::byte* start, size_t size) { return {{start}, {size, 1, 1}}; }

  // From its first byte to the end of its last row.
  size_t extent() const;
  // Whether the two share a byte.
  bool overlaps(const Footprint& other) const;

  Pitched<std::byte> bytes;
  Size3 region;  // Bytes in a row, rows and slices. None is zero.
};

}  // namespace weft
