#include "runtime/checks/group_watch.h"

#include "runtime/checks/race_search.h"

namespace weft {
namespace {

constexpr size_t mostStrays = 1 << 14;

}  // namespace

void GroupWatch::startGroup(const CheckVisit& visit) {
  first_ = visit.first;
  const auto [x, y, z] = visit.launch->localSize;
  items_.assign(x * y * z, {});
  barriers_.startGroup(items_.size());
  copies_.startGroup(items_.size());
  written_.startGroup();
}

void GroupWatch::finish() {
  barriers_.close();
  copies_.close();
}

void GroupWatch::report(const CheckVisit& visit, const Finding& finding) {
  if (visit.first == first_ && barriers_.isLost()) return;
  // A surplus work-item goes out of bounds at every access, for one cause. The first is never one.
  const bool isOwnFault = finding.item == 0 && finding.kind <= Fault::readOnly;
  if (!isOwnFault && strays_.contains(finding.item)) return;
  findings_.add(finding);
  if (finding.kind != Fault::outOfBounds) return;
  if (strays_.size() == mostStrays) strays_.clear();
  strays_.insert(finding.item);
}

AsyncCopies& GroupWatch::copiesOf(const CheckVisit& visit) {
  enterGroup(visit);
  return copies_;
}

const uint8_t* GroupWatch::flagsOfLocal(const CheckVisit& visit, uintptr_t address,
                                        uint64_t bytes) {
  enterGroup(visit);
  return written_.flagsOfLocal(address, bytes).data();
}

// The lanes of a packet pass the same barriers, or the group has a fault.
void GroupWatch::reachedBarrier(const CheckLanes& lanes, uint64_t fenceFlags) {
  const CheckVisit visit = lanes.visitOf(lanes.firstLane());
  enterGroup(visit);
  Item after = items_[visit.inGroup];
  after.globalEpoch += (fenceFlags & globalFenceFlag) != 0;
  after.localEpoch += (fenceFlags & localFenceFlag) != 0;
  ++after.barriers;
  size_t count = 0;
  lanes.forEach([&, ids = &lanes.at(CheckLanes::inGroup, 0), items = items_.data()](size_t lane) {
    items[ids[lane]] = after;
    ++count;
  });
  barriers_.arrive(visit, after.barriers, count);
}

void GroupWatch::trace(const AccessedLanes& lanes, const Item& item) {
  if (!lanes.site->isTraced || lanes.site->index >= Trace::mostSites) return;
  const auto onFinding = [&](const CheckVisit& visit, const Finding& found) {
    report(visit, found);
  };
  const uint32_t epoch = lanes.memory == MemoryKind::local ? item.localEpoch : item.globalEpoch;
  RaceSearch{shadow_, memos_, static_cast<uint32_t>(items_.size()), epoch, onFinding}.run(lanes);
}

void GroupWatch::accessed(const AccessedLanes& lanes) {
  const CheckVisit first = lanes.visitOf(lanes.firstLane());
  enterGroup(first);
  if (checks_.uninitialized) written_.note(lanes);
  const bool isShared = lanes.memory == MemoryKind::local || lanes.memory == MemoryKind::global;
  if (!isShared || barriers_.isLost()) return;
  const Item& item = items_[first.inGroup];
  if (!copies_.concern(*lanes.site)) return trace(lanes, item);
  AccessedLanes allowed = lanes;
  lanes.forEach([&](size_t lane) {
    if (!copies_.allow(lanes.visitOf(lane), lanes.accessOf(lane)))
      allowed.active[lane / 64] &= ~(uint64_t{1} << lane % 64);
  });
  trace(allowed, item);
}

}  // namespace weft
