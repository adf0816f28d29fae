// Follows the work-group that one thread is running, and looks for its races.
//
// Two accesses are ordered if one work-item made both, or if a barrier of their group fenced that
// memory between them. So each is traced with the count of such barriers before it: its epoch.
#pragma once

#include "runtime/checks/barrier_tally.h"
#include "runtime/checks/shadow.h"
#include "runtime/checks/written_bytes.h"
#include "support/settings.h"

namespace weft {

class GroupWatch {
 public:
  GroupWatch(Checks checks, bool hasGroups, Shadow& shadow, Findings& findings)
      : checks_(checks),
        hasGroups_(hasGroups),
        shadow_(shadow),
        findings_(findings),
        barriers_(findings, checks.barriers) {}

  void accessed(const CheckVisit& visit, const CheckedAccess& access);
  void reachedBarrier(const CheckVisit& visit, uint64_t fenceFlags);
  bool isLost(const CheckVisit& visit) const { return visit.first == first_ && barriers_.isLost(); }
  void finish() { barriers_.close(); }

 private:
  struct Item {
    uint32_t barriers = 0;
    uint32_t globalEpoch = 0;
    uint32_t localEpoch = 0;
  };

  void enterGroup(const CheckVisit& visit);
  void trace(const CheckVisit& visit, const CheckedAccess& access, Trace own, uint64_t digest,
             ShadowCell& cell);
  bool isInGroup(Trace trace) const {
    return static_cast<uint32_t>(trace.actor - first_) < items_.size();
  }
  bool isConcurrent(Trace earlier, Trace own, bool isLocal) const;

  Checks checks_;
  bool hasGroups_;
  Shadow& shadow_;
  Findings& findings_;
  Shadow::Memos memos_;
  uint64_t first_ = UINT64_MAX;
  std::vector<Item> items_{1};
  BarrierTally barriers_;
  WrittenBytes written_;
};

}  // namespace weft
