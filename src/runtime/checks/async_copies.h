// Follows the async copies of one work-group, and the waits for them. All its work-items must make
// the same calls in the same order, with the same arguments.
#pragma once

#include "runtime/checks/findings.h"

namespace weft {

class AsyncCopies {
 public:
  explicit AsyncCopies(Findings& findings) : findings_(findings) {}

  void startGroup(size_t size);
  // Reports the calls that some missed, and the copies that nobody waited for.
  void close();

  // Returns the copy's event.
  uint64_t start(const CheckVisit& visit, uint64_t digest, uint64_t event);
  void await(const CheckVisit& visit, uint64_t event);
  // An access is either a part of the latest copy, or must keep off those that are in flight.
  // Returns false if it has been reported.
  bool allow(const CheckVisit& visit, const CheckedAccess& access);
  bool concern(const CheckSite& site) const { return !inFlight_.empty() || site.isAsyncCopy; }

 private:
  struct Call {
    const CheckSite* site;
    uint64_t item;  // The first to make it.
    uint64_t digest;
    uint64_t event;
    size_t arrivals = 0;
    bool isOpen = false;  // It made a new event, which has not been waited for.
  };
  struct Range {
    const CheckSite* site;
    uint64_t event;
    uintptr_t begin, end;
  };

  // The work-item's next call, which is new if no other has come so far.
  Call& join(const CheckVisit& visit, uint64_t digest, uint64_t event);
  bool isEvent(uint64_t event) const {
    return event - 1 < calls_.size() && calls_[event - 1].event == event;
  }
  void report(const Finding& finding);

  Findings& findings_;
  size_t groupSize_ = 0;
  std::vector<Call> calls_;     // An event is the number of the call that made it, from one.
  std::vector<size_t> counts_;  // Of each work-item's calls.
  std::vector<Range> inFlight_;
  bool isLost_ = false;  // After one fault, the calls cannot be matched.
};

}  // namespace weft
