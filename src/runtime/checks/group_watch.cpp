#include "runtime/checks/group_watch.h"

#include <cstring>

namespace weft {
namespace {

constexpr uint64_t localFence = 1;
constexpr uint64_t globalFence = 2;
constexpr auto relaxed = std::memory_order_relaxed;

bool isHarmless(const CheckSite& site, const CheckSite& earlier, bool isSameValue) {
  if (site.mayFollowAcquire && earlier.mayPrecedeRelease) return true;
  if (site.isAtomic() || earlier.isAtomic()) return site.isAtomic() == earlier.isAtomic();
  return isSameValue && site.writes() && earlier.writes();
}

}  // namespace

void GroupWatch::enterGroup(const CheckVisit& visit) {
  first_ = visit.first;
  if (!hasGroups_) return;
  const auto [x, y, z] = visit.launch->localSize;
  items_.assign(x * y * z, {});
  barriers_.startGroup(items_.size());
  written_.startGroup();
}

void GroupWatch::reachedBarrier(const CheckVisit& visit, uint64_t fenceFlags) {
  if (visit.first != first_) enterGroup(visit);
  Item& item = items_[visit.inGroup];
  item.globalEpoch += (fenceFlags & globalFence) != 0;
  item.localEpoch += (fenceFlags & localFence) != 0;
  barriers_.arrive(visit, ++item.barriers);
}

// Local memory passes from group to group, so there another group's trace is only stale.
bool GroupWatch::isConcurrent(Trace earlier, Trace own, bool isLocal) const {
  if (earlier.site == 0 || earlier.actor == own.actor) return false;
  return isInGroup(earlier) ? earlier.epoch == own.epoch : !isLocal;
}

void GroupWatch::trace(const CheckVisit& visit, const CheckedAccess& access, Trace own,
                       uint64_t digest, ShadowCell& cell) {
  const CheckSite& site = *visit.site;
  const bool isLocal = access.memory == MemoryKind::local;
  const auto compare = [&](Trace earlier) {
    if (!isConcurrent(earlier, own, isLocal)) return;
    const CheckSite* other = &site - site.index + earlier.site - 1;
    if (!isHarmless(site, *other, cell.digest.load(relaxed) == digest))
      findings_.add({Finding::Kind::race, &site, visit.item(), access, other, earlier.actor});
  };

  compare(cell.write.load(std::memory_order_acquire));
  const Trace latest = cell.reads[0].load(relaxed);
  const Trace older = cell.reads[1].load(relaxed);
  if (site.writes()) {
    compare(latest);
    compare(older);
    cell.digest.store(digest, relaxed);
    cell.write.store(own, std::memory_order_release);
    return;
  }
  // No barrier will ever order a read of another group, so that one is kept.
  const bool keepsOlder = !isLocal && older.site != 0 && !isInGroup(older);
  if (isConcurrent(latest, own, isLocal) && !keepsOlder) cell.reads[1].store(latest, relaxed);
  cell.reads[0].store(own, relaxed);
}

void GroupWatch::accessed(const CheckVisit& visit, const CheckedAccess& access) {
  if (visit.first != first_) enterGroup(visit);
  const bool isLocal = access.memory == MemoryKind::local;
  if (barriers_.isLost() || (!isLocal && access.memory != MemoryKind::global)) return;
  if (isLocal && checks_.uninitialized && !written_.note(*visit.site, access))
    findings_.add({Finding::Kind::unwritten, visit.site, visit.item(), access});
  if (!checks_.races || visit.site->index >= Trace::mostSites) return;

  const Item& item = items_[visit.inGroup];
  const Trace own = {first_ + access.actor, isLocal ? item.localEpoch : item.globalEpoch,
                     visit.site->index + 1};
  const size_t step = (access.address | access.bytes) % 4 == 0 ? 4 : 1;
  for (uint64_t done = 0; done < access.bytes; done += step) {
    ShadowCell* cell = shadow_.cellOf(access.address + done, step == 4, memos_);
    if (!cell) return findings_.noteIncomplete();
    uint64_t digest = access.source ? 0 : access.digest;
    if (access.source) std::memcpy(&digest, access.source + done, step);
    trace(visit, access, own, digest, *cell);
  }
}

}  // namespace weft
