// Follows the work-group that one thread is running.
#pragma once

#include <unordered_set>

#include "runtime/checks/async_copies.h"
#include "runtime/checks/barrier_tally.h"
#include "runtime/checks/loop_clock.h"
#include "runtime/checks/shadow.h"
#include "runtime/checks/written_bytes.h"
#include "support/settings.h"

namespace weft {

class GroupWatch {
 public:
  GroupWatch(Checks checks, bool hasGroups, const KnownMemory& memory, Shadow& shadow,
             Findings& findings)
      : checks_(checks),
        hasGroups_(hasGroups),
        shadow_(shadow),
        findings_(findings),
        barriers_(findings, checks.barriers),
        copies_(findings),
        written_(memory) {}

  void accessed(const AccessedLanes& lanes);
  void reachedBarrier(const CheckLanes& lanes, uint64_t fenceFlags);
  const uint8_t* flagsOfLocal(const CheckVisit& visit, uintptr_t address, uint64_t bytes);
  AsyncCopies& copiesOf(const CheckVisit& visit);
  bool isOverdue(const CheckVisit& visit, uint64_t trips, uint64_t interval) {
    return loops_.isOverdue(visit.site, trips, interval);
  }
  // Leaves out what follows from an earlier fault of the group or of the work-item.
  void report(const CheckVisit& visit, const Finding& finding);
  void finish();

 private:
  struct Item {
    uint32_t barriers = 0;
    uint32_t globalEpoch = 0;
    uint32_t localEpoch = 0;
  };

  void enterGroup(const CheckVisit& visit) {
    if (hasGroups_ && visit.first != first_) startGroup(visit);
  }
  void startGroup(const CheckVisit& visit);
  void trace(const AccessedLanes& lanes, const Item& item);

  Checks checks_;
  bool hasGroups_;
  Shadow& shadow_;
  Findings& findings_;
  Shadow::Memos memos_;
  uint64_t first_ = UINT64_MAX;
  std::vector<Item> items_{1};
  BarrierTally barriers_;
  AsyncCopies copies_;
  WrittenBytes written_;
  LoopClock loops_;
  std::unordered_set<uint64_t> strays_;  // The latest work-items that went out of bounds.
};

}  // namespace weft
