// Counts the work-items of one group that come to each barrier.
#pragma once

#include "runtime/checks/findings.h"

namespace weft {

class BarrierTally {
 public:
  // Counts of barriers wrap, and keep these bits.
  static constexpr uint32_t countMask = (1 << 20) - 1;

  BarrierTally(Findings& findings, bool reportsAbsences)
      : findings_(findings), reportsAbsences_(reportsAbsences) {}

  void startGroup(size_t size);
  // It is the `count`-th barrier of `items` work-items, of which `item` is the first.
  void arrive(const CheckSite* site, uint64_t item, uint32_t count, size_t items);
  // Reports the last barrier, unless all came to it.
  void close();
  // Whether the group has waited at two barriers at once, after which its values mean nothing.
  bool isLost() const { return isLost_ || current_.otherSite; }

 private:
  Findings& findings_;
  bool reportsAbsences_;
  size_t groupSize_ = 0;
  uint32_t count_ = 0;
  Finding current_{};
  bool isLost_ = false;
};

}  // namespace weft
