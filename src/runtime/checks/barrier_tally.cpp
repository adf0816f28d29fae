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

void BarrierTally::arrive(const CheckVisit& visit, uint32_t count, size_t items) {
  const uint32_t lead = (count - count_) & countMask;
  if (lead != 0 && lead <= countMask / 2) {
    close();
    count_ = count;
    current_ = {.kind = Fault::partialBarrier,
                .site = visit.site,
                .item = visit.item(),
                .groupSize = groupSize_};
  }
  if (visit.site == current_.site) {
    current_.arrivals += items;
  } else if (!current_.otherSite) {
    current_.otherSite = visit.site;
    current_.otherItem = visit.item();
  }
}

}  // namespace weft
