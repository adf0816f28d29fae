// Follows the work-group that one thread is running: its barriers, and its accesses.
//
// Two accesses are ordered if one work-item made both, or if a barrier of their group fenced that
// memory between them. So each is traced with the count of such barriers before it: its epoch.
#pragma once

#include "runtime/checks/findings.h"
#include "runtime/checks/shadow.h"
#include "support/settings.h"

namespace weft {

class GroupWatch {
 public:
  GroupWatch(Checks checks, bool hasGroups, Shadow& shadow, Findings& findings)
      : checks_(checks), hasGroups_(hasGroups), shadow_(shadow), findings_(findings) {}

  void accessed(const CheckVisit& visit, const CheckedAccess& access);
  void reachedBarrier(const CheckVisit& visit, uint64_t fenceFlags);
  // Whether the group has waited at two barriers at once, after which its values mean nothing.
  bool isLost(const CheckVisit& visit) const {
    return visit.first == first_ && (isLost_ || barrier_.otherSite);
  }
  // Reports the last barrier, unless all came to it.
  void closeBarrier();

 private:
  struct Item {
    uint32_t barriers = 0;
    uint32_t globalEpoch = 0;
    uint32_t localEpoch = 0;
  };

  void enterGroup(const CheckVisit& visit);
  void noteWritten(const CheckVisit& visit, const CheckedAccess& access);
  void trace(const CheckVisit& visit, const CheckedAccess& access, Trace own, ShadowCell& cell);
  bool isInGroup(Trace trace) const { return static_cast<uint32_t>(trace.actor - first_) < size_; }
  bool isConcurrent(Trace earlier, Trace own, bool isLocal) const;

  Checks checks_;
  bool hasGroups_;
  Shadow& shadow_;
  Findings& findings_;
  Shadow::Memos memos_;

  uint64_t first_ = UINT64_MAX;
  size_t size_ = 1;
  std::vector<Item> items_{1};
  // Local memory passes from group to group, so its epochs go on counting.
  uint32_t lastLocalEpoch_ = 0;
  // For each local variable or argument, by its address: which of its bytes have been written.
  std::map<uintptr_t, std::vector<char>> written_;
  Finding barrier_{};  // The one that work-items are coming to.
  uint32_t barrierCount_ = 0;
  bool isLost_ = false;
};

}  // namespace weft
