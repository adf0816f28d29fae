// Looks for the races of the accesses that one packet makes at one site.
//
// Two accesses are ordered if one work-item made both, or if a barrier of their group fenced that
// memory between them. So each is traced with the count of such barriers before it: its epoch.
#pragma once

#include "exec/function_ref.h"
#include "runtime/checks/finding.h"
#include "runtime/checks/shadow.h"
#include "support/cpu_level.h"

namespace weft {

struct RaceSearch {
  void run(const AccessedLanes& lanes) const;

  Shadow& shadow;
  Shadow::Memos& memos;
  CpuLevel level;
  uint32_t first;      // The group's first work-item. It plays no part without groups.
  uint32_t groupSize;  // One if the kernel cannot see its groups.
  uint32_t epoch;
  FunctionRef<void(const CheckVisit&, const Finding&)> report;
};

}  // namespace weft
