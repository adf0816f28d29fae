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
  // How many barriers a work-item has passed, and how many of them fenced each memory. Each count
  // wraps at 20 bits, into a bit that is left clear for that.
  struct Item {
    static constexpr uint64_t countMask = BarrierTally::countMask;
    static constexpr unsigned localShift = 21;
    static constexpr unsigned globalShift = 42;

    Item after(uint64_t fenceFlags) const {
      const uint64_t steps = 1 | uint64_t{(fenceFlags & localFenceFlag) != 0} << localShift |
                             uint64_t{(fenceFlags & globalFenceFlag) != 0} << globalShift;
      return {(bits + steps) & (countMask | countMask << localShift | countMask << globalShift)};
    }
    uint32_t barriers() const { return bits & countMask; }
    uint32_t localEpoch() const { return bits >> localShift & countMask; }
    uint32_t globalEpoch() const { return bits >> globalShift; }

    uint64_t bits = 0;
  };

  void enterGroup(const Launch& launch, uint64_t first) {
    if (hasGroups_ && first != first_) startGroup(launch, first);
  }
  void startGroup(const Launch& launch, uint64_t first);
  void trace(const AccessedLanes& lanes, Item item);
  // Without the lanes that meet an async copy in flight.
  AccessedLanes clearOfCopies(const AccessedLanes& lanes);

  Checks checks_;
  bool hasGroups_;
  CpuLevel level_ = cpuLevel();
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
