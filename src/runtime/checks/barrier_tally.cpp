#include "runtime/checks/barrier_tally.h"

namespace weft {

void BarrierTally::startGroup(size_t size) {
  close();
  groupSize_ = size;
  count_ = 0;
  isLost_ = false;
}

// The barrier that loses a group is always reported, since it hides the group's other faults.
void BarrierTally::close() {
  const bool isReported = current_.otherSite || reportsAbsences_;
  if (isReported && !isLost_ && current_.arrivals != current_.groupSize) findings_.add(current_);
  isLost_ = isLost();
  current_ = {};
}

void BarrierTally::arrive(const CheckSite* site, uint64_t item, uint32_t count, size_t items) {
  const uint32_t lead = (count - count_) & countMask;
  if (lead != 0 && lead <= countMask / 2) {
    close();
    count_ = count;
    current_ = {.kind = Fault::partialBarrier, .site = site, .item = item, .groupSize = groupSize_};
  }
  if (site == current_.site) {
    current_.arrivals += items;
  } else if (!current_.otherSite) {
    current_.otherSite = site;
    current_.otherItem = item;
  }
}

}  // namespace weft
