#include "runtime/checks/group_watch.h"

#include "runtime/checks/lane_blocks.h"
#include "runtime/checks/race_search.h"

namespace weft {
namespace {

constexpr size_t mostStrays = 1 << 14;

}  // namespace

void GroupWatch::startGroup(const Launch& launch, uint64_t first) {
  first_ = first;
  const auto [x, y, z] = launch.localSize;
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
  if (!findings_.add(finding) || finding.kind != Fault::outOfBounds) return;
  if (strays_.size() == mostStrays) strays_.clear();
  strays_.insert(finding.item);
}

AsyncCopies& GroupWatch::copiesOf(const CheckVisit& visit) {
  enterGroup(*visit.launch, visit.first);
  return copies_;
}

const uint8_t* GroupWatch::flagsOfLocal(const CheckVisit& visit, uintptr_t address,
                                        uint64_t bytes) {
  enterGroup(*visit.launch, visit.first);
  return written_.flagsOfLocal(address, bytes).data();
}

// The lanes of a packet pass the same barriers, or the group has a fault.
void GroupWatch::reachedBarrier(const CheckLanes& lanes, uint64_t fenceFlags) {
  const size_t first = lanes.active.first();
  enterGroup(*lanes.launch, lanes.at(CheckLanes::first, first));
  const Item after = items_[lanes.at(CheckLanes::inGroup, first)].after(fenceFlags);
  const uint64_t* ids = &lanes.at(CheckLanes::inGroup, 0);
  Item* items = items_.data();
  size_t count = 0;
  withWidestVectors(level_, [&lanes, &count, after, ids, items]() __attribute__((always_inline)) {
    const auto takeBlock = [=](size_t lane) {
      const auto block = Vector<uint64_t, blockLanes>{} + after.bits;
      std::memcpy(static_cast<void*>(items + ids[lane]), &block, sizeof block);
      return true;
    };
    takeBlocks(lanes, CheckLanes::inGroup, 1, takeBlock).forEach([=](size_t lane) {
      items[ids[lane]] = after;
    });
    count = lanes.active.count();
  });
  barriers_.arrive(lanes.site, lanes.at(CheckLanes::first, first) + ids[first], after.barriers(),
                   count);
}

inline void GroupWatch::trace(const AccessedLanes& lanes, Item item) {
  if (!lanes.site->isTraced || lanes.site->index >= Trace::mostSites) return;
  const auto onFinding = [&](const CheckVisit& visit, const Finding& found) {
    report(visit, found);
  };
  const uint32_t epoch = lanes.memory == MemoryKind::local ? item.localEpoch() : item.globalEpoch();
  RaceSearch{shadow_,
             memos_,
             level_,
             static_cast<uint32_t>(first_),
             static_cast<uint32_t>(items_.size()),
             epoch,
             onFinding}
      .run(lanes);
}

void GroupWatch::accessed(const AccessedLanes& lanes) {
  const size_t lane = lanes.active.first();
  enterGroup(*lanes.launch, lanes.at(CheckLanes::first, lane));
  if (checks_.uninitialized) written_.note(lanes);
  const bool isShared = lanes.memory == MemoryKind::local || lanes.memory == MemoryKind::global;
  if (!isShared || barriers_.isLost()) return;
  const Item item = items_[lanes.at(CheckLanes::inGroup, lane)];
  if (copies_.concern(*lanes.site)) [[unlikely]]
    return trace(clearOfCopies(lanes), item);
  trace(lanes, item);
}

AccessedLanes GroupWatch::clearOfCopies(const AccessedLanes& lanes) {
  AccessedLanes allowed = lanes;
  lanes.active.forEach([&](size_t lane) {
    if (!copies_.allow(lanes.visitOf(lane), lanes.accessOf(lane))) allowed.active.remove(lane);
  });
  return allowed;
}

}  // namespace weft
