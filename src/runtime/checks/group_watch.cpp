#include "runtime/checks/group_watch.h"

#include <algorithm>

namespace weft {
namespace {

constexpr uint64_t localFence = 1;
constexpr uint64_t globalFence = 2;
constexpr auto relaxed = std::memory_order_relaxed;

}  // namespace

void GroupWatch::enterGroup(const CheckVisit& visit) {
  if (!hasGroups_) {
    first_ = visit.first;
    return;
  }
  closeBarrier();
  const auto [x, y, z] = visit.launch->localSize;
  first_ = visit.first;
  size_ = x * y * z;
  items_.assign(size_, {.localEpoch = ++lastLocalEpoch_});
  for (auto& [address, bytes] : written_) std::ranges::fill(bytes, 0);
  barrierCount_ = 0;
  isLost_ = false;
}

void GroupWatch::closeBarrier() {
  if (checks_.barriers && barrier_.arrivals != barrier_.groupSize && !isLost_)
    findings_.add(barrier_);
  isLost_ |= barrier_.otherSite != nullptr;
  barrier_ = {};
}

void GroupWatch::reachedBarrier(const CheckVisit& visit, uint64_t fenceFlags) {
  if (visit.first != first_) enterGroup(visit);
  Item& item = items_[visit.inGroup];
  item.globalEpoch += (fenceFlags & globalFence) != 0;
  item.localEpoch += (fenceFlags & localFence) != 0;
  lastLocalEpoch_ = std::max(lastLocalEpoch_, item.localEpoch);

  if (++item.barriers > barrierCount_) {
    closeBarrier();
    barrierCount_ = item.barriers;
    barrier_ = {.kind = Finding::Kind::partialBarrier,
                .site = visit.site,
                .item = first_ + visit.inGroup,
                .groupSize = size_};
  }
  if (visit.site == barrier_.site) {
    ++barrier_.arrivals;
  } else if (!barrier_.otherSite) {
    barrier_.otherSite = visit.site;
    barrier_.otherItem = first_ + visit.inGroup;
  }
}

// A struct or a vector of three has padding, so one written byte is enough.
void GroupWatch::noteWritten(const CheckVisit& visit, const CheckedAccess& access) {
  if (access.offset < 0 || access.offset + access.bytes > access.objectBytes) return;
  std::vector<char>& all = written_[access.address - access.offset];
  all.resize(std::max<size_t>(all.size(), access.objectBytes));
  const std::span bytes(all.data() + access.offset, access.bytes);
  if (visit.site->reads() && !bytes.empty() && std::ranges::find(bytes, 1) == bytes.end())
    findings_.add({Finding::Kind::unwritten, visit.site, first_ + visit.inGroup, access});
  if (visit.site->writes()) std::ranges::fill(bytes, 1);
}

bool GroupWatch::isConcurrent(Trace earlier, Trace own, bool isLocal) const {
  if (earlier.site == 0 || earlier.actor == own.actor) return false;
  return earlier.epoch == own.epoch || (!isLocal && !isInGroup(earlier));
}

void GroupWatch::trace(const CheckVisit& visit, const CheckedAccess& access, Trace own,
                       ShadowCell& cell) {
  const CheckSite& site = *visit.site;
  const bool isLocal = access.memory == MemoryKind::local;
  const auto compare = [&](Trace earlier) {
    if (!isConcurrent(earlier, own, isLocal) || site.mayBeOrdered) return;
    const CheckSite* other = &site - site.index + earlier.site - 1;
    const bool isHarmless =
        (site.isAtomic() && other->isAtomic()) ||
        (site.action == CheckSite::Action::write && other->action == site.action &&
         cell.digest.load(relaxed) == access.digest);
    if (!isHarmless)
      findings_.add(
          {Finding::Kind::race, &site, first_ + visit.inGroup, access, other, earlier.actor});
  };

  compare(cell.write.load(std::memory_order_acquire));
  const Trace latest = cell.reads[0].load(relaxed);
  const Trace older = cell.reads[1].load(relaxed);
  if (site.writes()) {
    compare(latest);
    compare(older);
    cell.digest.store(access.digest, relaxed);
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
  if (isLost(visit) || (!isLocal && access.memory != MemoryKind::global)) return;
  if (isLocal && checks_.uninitialized) noteWritten(visit, access);
  if (!checks_.races || visit.site->index >= Trace::mostSites) return;

  const Item& item = items_[visit.inGroup];
  const Trace own = {first_ + access.actor, isLocal ? item.localEpoch : item.globalEpoch,
                     visit.site->index + 1};
  const bool isInWords = (access.address | access.bytes) % 4 == 0;
  for (uint64_t done = 0; done < access.bytes; done += isInWords ? 4 : 1) {
    ShadowCell* cell = shadow_.cellOf(access.address + done, isInWords, memos_);
    if (!cell) return findings_.noteIncomplete();
    trace(visit, access, own, *cell);
  }
}

}  // namespace weft
