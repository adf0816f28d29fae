#include "runtime/checks/race_search.h"

#include <cstring>

namespace weft {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr auto acquire = std::memory_order_acquire;

bool isHarmless(const CheckSite& site, const CheckSite& earlier, bool isSameValue) {
  if (site.mayFollowAcquire && earlier.mayPrecedeRelease) return true;
  if (site.isAtomic() || earlier.isAtomic()) return site.isAtomic() == earlier.isAtomic();
  return isSameValue && site.writes() && earlier.writes();
}

bool breaksRestrict(const CheckSite& site, const CheckSite& earlier) {
  return (site.isRestrict || earlier.isRestrict) && site.subject && earlier.subject &&
         site.subject != earlier.subject;
}

uint32_t bytesAt(uintptr_t address, bool isWord) {
  uint32_t value = 0;
  const auto* source = std::bit_cast<const uint8_t*>(address);
  if (!isWord) return *source;
  std::memcpy(&value, source, sizeof value);
  return value;
}

// One lane's access. It is small, so that the loop over lanes keeps it in registers.
template <bool isLocal>
struct Own {
  bool isInGroup(Trace other) const { return other.actor() - first < groupSize; }
  // Local memory passes from group to group, so there another group's trace is only stale.
  bool isConcurrent(Trace earlier) const {
    if (earlier.isEmpty() || earlier.actor() == trace.actor()) return false;
    const bool isSameEpoch = earlier.epoch() == trace.epoch();
    return isLocal ? isSameEpoch && isInGroup(earlier) : isSameEpoch || !isInGroup(earlier);
  }

  void addTo(ShadowChunk::Pair& pair) const {
    const Trace latest = pair[0].load(relaxed);
    pair[0].store(trace, relaxed);
    if (!isConcurrent(latest)) return;
    // No barrier will ever order an access of another group, so that one is kept.
    if (const Trace older = pair[1].load(relaxed); isLocal || older.isEmpty() || isInGroup(older))
      pair[1].store(latest, relaxed);
  }

  Trace trace;
  uint32_t first;
  uint32_t groupSize;
};

template <bool isLocal>
[[gnu::noinline]] void judge(const RaceSearch& search, const AccessedLanes& lanes, size_t lane,
                             Own<isLocal> own, Trace earlier, bool isSameValue) {
  const CheckSite& site = *lanes.site;
  const CheckSite& other = *site.sibling(earlier.siteIndex());
  // The first work-item makes a copy on behalf of all, so its own accesses are no safer.
  const bool meetsOwnCopy = site.isAsyncCopy && !other.isAsyncCopy && own.groupSize > 1 &&
                            own.isInGroup(earlier) && earlier.epoch() == own.trace.epoch();
  Fault fault = other.isAsyncCopy && own.isInGroup(earlier) ? Fault::copyInFlight : Fault::race;
  if (!isLocal && breaksRestrict(site, other))
    fault = Fault::aliasedRestrict;
  else if (!(meetsOwnCopy || own.isConcurrent(earlier)) || isHarmless(site, other, isSameValue))
    return;
  const CheckVisit visit = lanes.visitOf(lane);
  search.report(visit, {fault, &site, visit.item(), lanes.accessOf(lane), &other, earlier.actor()});
}

// The planes of one chunk, of which those that an access writes are never null.
struct Planes {
  uintptr_t key = 0;
  ShadowChunk::Writes* written = nullptr;
  ShadowChunk::Pairs* reads = nullptr;
  ShadowChunk::Pairs* atomics = nullptr;
};

template <bool writes, bool isAtomic>
[[gnu::always_inline]] inline Planes planesOf(const RaceSearch& search, uintptr_t key) {
  ShadowChunk& chunk = search.shadow.chunkOf(key, search.memos);
  if (!writes) search.shadow.obtain(chunk.reads);
  if (writes && isAtomic) search.shadow.obtain(chunk.atomics);
  if (writes && !isAtomic) search.shadow.obtain(chunk.writes);
  return {key, chunk.writes.load(acquire), chunk.reads.load(acquire), chunk.atomics.load(acquire)};
}

// Calls `compare` with each earlier access that may conflict, and then leaves a trace.
template <bool writes, bool isAtomic, bool isLocal, class Compare>
[[gnu::always_inline]] inline void traceCell(const Planes& planes, size_t cell, Own<isLocal> own,
                                             uint32_t digest, Compare compare) {
  constexpr bool isPlainWrite = writes && !isAtomic;
  const auto compareWith = [&](const ShadowChunk::Pairs* pairs) __attribute__((always_inline)) {
    if (!pairs) return;
    compare((*pairs)[cell][0].load(relaxed));
    compare((*pairs)[cell][1].load(relaxed));
  };
  if (isPlainWrite || planes.written) compare(planes.written->traces[cell].load(acquire));
  if (!isAtomic) compareWith(planes.atomics);
  if (writes) compareWith(planes.reads);
  if (!isPlainWrite) return own.addTo((*(writes ? planes.atomics : planes.reads))[cell]);
  planes.written->digests[cell].store(digest, relaxed);
  planes.written->traces[cell].store(own.trace, std::memory_order_release);
}

// `size` is that of an ordinary access to one cell, or zero for any other.
template <bool isLocal, bool writes, bool isAtomic, unsigned size>
void traceLanes(const RaceSearch& search, const AccessedLanes& lanes) {
  const CheckSite& site = *lanes.site;
  const bool judgesAll = size == 0 && (site.isAsyncCopy || site.mayMeetRestrict);
  const Trace common = Trace::of(search.epoch, site.index);
  const uint32_t groupSize = search.groupSize;
  const uint64_t bytes = size != 0 ? size : lanes.bytes;
  const bool isCopy = size == 0 && writes && lanes.isCopy;
  const uint64_t* firsts = &lanes.at(CheckLanes::first, 0);
  const uint64_t* addresses = &lanes.at(CheckLanes::address, 0);
  const uint64_t* actors = &lanes.at(CheckLanes::actor, 0);
  const uint64_t* digests = &lanes.at(CheckLanes::digest, 0);
  Planes planes;

  lanes.forEach([&](size_t lane) __attribute__((always_inline)) {
    const auto first = static_cast<uint32_t>(firsts[lane]);
    const Own<isLocal> own = {common.by(first + actors[lane]), first, groupSize};
    const bool isWord = size != 0 ? size == 4 : (addresses[lane] | bytes) % 4 == 0;
    const unsigned shift = isWord ? 2 : 0;
    const uintptr_t begin = addresses[lane] >> shift;
    uint32_t digest = digests[lane] ^ (digests[lane] >> 32) * 0x9e3779b1;
    for (uint64_t i = 0; i < bytes >> shift; ++i) {
      if (const uintptr_t key = Shadow::keyOf(begin + i, isWord); key != planes.key) [[unlikely]]
        planes = planesOf<writes, isAtomic>(search, key);
      const size_t cell = (begin + i) % ShadowChunk::cellCount;
      if (isCopy) digest = bytesAt(digests[lane] + (i << shift), isWord);
      traceCell<writes, isAtomic>(
          planes, cell, own, digest, [&](Trace earlier) __attribute__((always_inline)) {
            if (judgesAll ? !earlier.isEmpty() : own.isConcurrent(earlier)) [[unlikely]]
              judge(search, lanes, lane, own, earlier,
                    planes.written && planes.written->digests[cell].load(relaxed) == digest);
          });
    }
  });
}

template <bool isLocal, bool writes, bool isAtomic>
void traceBySize(const RaceSearch& search, const AccessedLanes& lanes) {
  const CheckSite& site = *lanes.site;
  const bool isOrdinary = !isAtomic && !site.isAsyncCopy && !site.mayMeetRestrict && !lanes.isCopy;
  if (isOrdinary && lanes.bytes == 1) return traceLanes<isLocal, writes, false, 1>(search, lanes);
  if (isOrdinary && lanes.bytes == 4 && site.alignment >= 4)
    return traceLanes<isLocal, writes, false, 4>(search, lanes);
  traceLanes<isLocal, writes, isAtomic, 0>(search, lanes);
}

}  // namespace

void RaceSearch::run(const AccessedLanes& lanes) const {
  using Tracer = void (*)(const RaceSearch&, const AccessedLanes&);
  static constexpr Tracer tracers[2][2][2] = {
      {{traceBySize<false, false, false>, traceBySize<false, false, true>},
       {traceBySize<false, true, false>, traceBySize<false, true, true>}},
      {{traceBySize<true, false, false>, traceBySize<true, false, true>},
       {traceBySize<true, true, false>, traceBySize<true, true, true>}}};
  const CheckSite& site = *lanes.site;
  tracers[lanes.memory == MemoryKind::local][site.writes()][site.isAtomic()](*this, lanes);
}

}  // namespace weft
