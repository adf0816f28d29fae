#include "runtime/memory/footprint.h"

namespace weft {
namespace {

size_t rowCount(const Footprint& area) { return area.region[1] * area.region[2]; }

const std::byte* rowStart(const Footprint& area, size_t row) {
  const size_t height = area.region[1];
  return area.bytes.start + row / height * area.bytes.slicePitch +
         row % height * area.bytes.rowPitch;
}

const std::byte* rowEnd(const Footprint& area, size_t row) {
  return rowStart(area, row) + area.region[0];
}

bool endsBefore(const Footprint& first, const Footprint& second) {
  return first.bytes.start + first.extent() <= second.bytes.start;
}

}  // namespace

size_t Footprint::extent() const {
  return (region[2] - 1) * bytes.slicePitch + (region[1] - 1) * bytes.rowPitch + region[0];
}

// The rows of each rise in address, so one pass over both finds any that meet.
bool Footprint::overlaps(const Footprint& other) const {
  if (endsBefore(*this, other) || endsBefore(other, *this)) return false;
  for (size_t mine = 0, theirs = 0; mine < rowCount(*this) && theirs < rowCount(other);) {
    if (rowEnd(*this, mine) <= rowStart(other, theirs))
      ++mine;
    else if (rowEnd(other, theirs) <= rowStart(*this, mine))
      ++theirs;
    else
      return true;
  }
  return false;
}

}  // namespace weft
