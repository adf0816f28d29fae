// Cutting a box into cells, and putting runs of those together again.
#pragma once

#include <algorithm>

#include "support/sizes.h"

namespace weft {

inline Size3 extentOf(const Box& box) {
  return {box.end[0] - box.begin[0], box.end[1] - box.begin[1], box.end[2] - box.begin[2]};
}

// Along dimension `d`, in which the last group may be smaller than the others.
inline size_t sizeOfGroup(const Launch& launch, unsigned d, size_t groupId) {
  const size_t full = launch.enqueuedLocalSize[d];
  return std::min(full, launch.globalSize[d] - groupId * full);
}

// A box cut into cells, which are numbered with x running fastest.
class Grid {
 public:
  Grid(const Box& box, const Size3& cell) : box_(box), cell_(cell) {
    const Size3 extent = extentOf(box);
    for (int d = 0; d < 3; ++d) counts_[d] = extent[d] == 1 ? 1 : (extent[d] - 1) / cell[d] + 1;
  }

  size_t cells() const { return volume(counts_); }
  size_t rows() const { return counts_[1] * counts_[2]; }

  // Covers a run of cells with as few boxes as can be: five at most.
  template <class Visit>
  void forEachBox(size_t begin, size_t end, const Visit& visit) const {
    while (begin < end) {
      const size_t row = rows() == 1 ? 0 : begin / counts_[0];
      const size_t slice = counts_[2] == 1 ? 0 : row / counts_[1];
      const Size3 first = {begin - row * counts_[0], row - slice * counts_[1], slice};
      Size3 span = {1, 1, 1};
      for (size_t d = 0, left = end - begin; d < 3 && left > 0; left /= counts_[d++]) {
        span[d] = std::min(left, counts_[d] - first[d]);
        if (span[d] < counts_[d]) break;
      }
      Box box;
      for (int d = 0; d < 3; ++d) {
        box.begin[d] = box_.begin[d] + first[d] * cell_[d];
        box.end[d] = box.begin[d] + std::min(span[d] * cell_[d], box_.end[d] - box.begin[d]);
      }
      visit(box);
      begin += volume(span);
    }
  }

 private:
  Box box_;
  Size3 cell_;
  Size3 counts_;
};

}  // namespace weft
