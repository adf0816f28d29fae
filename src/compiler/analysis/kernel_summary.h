// What the analysis stage finds out about a kernel, for the stages that propose and emit plans.
#pragma once

#include "compiler/variant_key.h"

namespace weft {

struct KernelSummary {
  // A work-item may wait for another in a loop that passes no barrier. See Waits.
  bool spins = false;
  // A loop may be waiting for another work-group.
  bool waitsOnGlobalMemory = false;
  // Packets may wait for each other, so the loops that spin make way for the next packet.
  bool yields = false;
  bool flushesDenormals = false;
  bool hasBarrier = false;
  bool hasDebugPoints = false;
  // Zero unless the kernel uses sub-groups, each of which is a packet.
  unsigned subGroupLanes = 0;
  // Zero unless the kernel counts on so many neighbours running in step. See countsOnLockstep.
  unsigned warpLanes = 0;
  // Zero unless each lane is a group of its own, with its own `local` variables.
  uint64_t localBytesOfLane = 0;
  // It takes a pointer from memory or from a number, which may lead to an object of any size.
  bool mayLeaveItsBuffers = false;
  // It only made global ids of its groups, and so runs by work-item.
  bool hasDissolvedGroups = false;
  // Those of the key's small arguments that have become constants.
  std::vector<SmallArgument> boundArguments;

  // Zero unless the kernel could tell packets of any other size from these.
  unsigned requiredLanes() const { return subGroupLanes != 0 ? subGroupLanes : warpLanes; }
  bool waits() const { return spins || waitsOnGlobalMemory; }

  // What `key` says of a launch, less what does not carry over to this kernel's accesses.
  VariantKey trustedPartOf(VariantKey key) const {
    key.hasSmallBuffers &= !mayLeaveItsBuffers;
    key.runsByGroup &= !hasDissolvedGroups;
    return key;
  }
};

}  // namespace weft
