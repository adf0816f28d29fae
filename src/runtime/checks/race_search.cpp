#include "runtime/checks/race_search.h"

#include <cstring>

#include "runtime/checks/lane_blocks.h"

namespace weft {
namespace {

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

// The group that a thread is running. Each function takes the bits of traces as vectors, and tells
// of each element.
template <bool isLocal>
struct Group {
  template <class Traces>
  [[gnu::always_inline]] auto contains(const Traces& traces) const {
    return ((traces - first) & Trace::actorMask) < size;
  }
  // Local memory passes from group to group, so there another group's trace is only stale.
  template <class Traces>
  [[gnu::always_inline]] auto areConcurrent(const Traces& own, const Traces& earlier) const {
    const auto isOther = (earlier != 0) & (((own ^ earlier) & Trace::actorMask) != 0);
    const auto isSameEpoch = ((own ^ earlier) & Trace::epochMask) == 0;
    if constexpr (isLocal)
      return isOther & isSameEpoch & contains(earlier);
    else
      return isOther & (isSameEpoch | ~contains(earlier));
  }
  // What a pair holds beside a new access. No barrier will ever order one of another group, so that
  // is kept.
  template <class Traces>
  [[gnu::always_inline]] Traces keptOf(const Traces& own, const Traces& latest,
                                       const Traces& older) const {
    auto movesDown = areConcurrent(own, latest);
    if constexpr (!isLocal) movesDown &= (older == 0) | contains(older);
    return movesDown ? latest : older;
  }

  uint64_t first;
  uint64_t size;
};

using OneTrace = Vector<uint64_t, 1>;

template <bool isLocal>
[[gnu::noinline]] void judge(const RaceSearch& search, const AccessedLanes& lanes, size_t lane,
                             Trace own, Trace earlier, bool isSameValue) {
  const CheckSite& site = *lanes.site;
  const CheckSite& other = *site.sibling(earlier.siteIndex());
  const Group<isLocal> group = {search.first, search.groupSize};
  const bool isInGroup = group.contains(earlier.bits);
  const bool isConcurrent =
      holdsInAny(group.areConcurrent(OneTrace{own.bits}, OneTrace{earlier.bits}));
  // The first work-item makes a copy on behalf of all, so its own accesses are no safer.
  const bool meetsOwnCopy = site.isAsyncCopy && !other.isAsyncCopy && group.size > 1 && isInGroup &&
                            earlier.epoch() == own.epoch();
  Fault fault = other.isAsyncCopy && isInGroup ? Fault::copyInFlight : Fault::race;
  if (!isLocal && breaksRestrict(site, other))
    fault = Fault::aliasedRestrict;
  else if (!(meetsOwnCopy || isConcurrent) || isHarmless(site, other, isSameValue))
    return;
  const CheckVisit visit = lanes.visitOf(lane);
  search.report(visit, {fault, &site, visit.item(), lanes.accessOf(lane), &other, earlier.actor()});
}

// The planes of one chunk.
struct Planes {
  uintptr_t key = 0;
  ShadowChunk::Writes* written = nullptr;
  ShadowChunk::Pairs* reads = nullptr;
  ShadowChunk::Pairs* atomics = nullptr;
};

[[gnu::always_inline]] inline Planes planesIn(const ShadowChunk& chunk, uintptr_t key) {
  return {key, chunk.writes.load(acquire), chunk.reads.load(acquire), chunk.atomics.load(acquire)};
}

// The one that the access leaves its trace in is not null.
template <bool writes, bool isAtomic>
[[gnu::always_inline]] inline Planes planesOf(const RaceSearch& search, uintptr_t key) {
  ShadowChunk& chunk = search.shadow.chunkOf(key, search.memos);
  if (!writes) search.shadow.obtain(chunk.reads);
  if (writes && isAtomic) search.shadow.obtain(chunk.atomics);
  if (writes && !isAtomic) search.shadow.obtain(chunk.writes);
  return planesIn(chunk, key);
}

// Calls `compare` with each earlier access to a cell that may conflict.
template <bool writes, bool isAtomic, bool isOtherSize = false, class Compare>
[[gnu::always_inline]] inline void forRivals(const Planes& planes, Compare compare) {
  const auto compareBoth = [&](const ShadowChunk::Pairs* pairs) __attribute__((always_inline)) {
    if (!pairs) return;
    compare(pairs->latest);
    compare(pairs->older);
  };
  if ((writes && !isAtomic && !isOtherSize) || planes.written) compare(planes.written->latest);
  if (!isAtomic) compareBoth(planes.atomics);
  if (writes) compareBoth(planes.reads);
}

// Traces the accesses of one packet, of one kind.
template <bool isLocal, bool writes, bool isAtomic>
class Tracer {
 public:
  Tracer(const RaceSearch& search, const AccessedLanes& lanes)
      : search_(search),
        lanes_(lanes),
        addresses_(&lanes.at(CheckLanes::address, 0)),
        actors_(&lanes.at(CheckLanes::actor, 0)),
        digests_(&lanes.at(CheckLanes::digest, 0)),
        common_(Trace::of(search.epoch, lanes.site->index).bits),
        group_{search.first, search.groupSize},
        isCopy_(writes && lanes.isCopy) {}

  // Takes any access, and reports its races.
  [[gnu::always_inline]] void traceAndJudge(size_t lane) {
    const bool judgesAll = lanes_.site->isAsyncCopy || lanes_.site->mayMeetRestrict;
    const OneTrace own = {common_ | actors_[lane]};
    const bool isWord = (addresses_[lane] | lanes_.bytes) % 4 == 0;
    const unsigned shift = isWord ? 2 : 0;
    for (uint64_t i = 0; i < lanes_.bytes >> shift; ++i) {
      const size_t cell = enterCell((addresses_[lane] >> shift) + i, isWord);
      const uint32_t digest =
          isCopy_ ? bytesAt(digests_[lane] + (i << shift), isWord) : digests_[lane];
      forRivals<writes, isAtomic>(planes_, [&](const ShadowChunk::Traces& traces) {
        const Trace earlier = traces[cell];
        if (judgesAll ? earlier.isEmpty()
                      : !holdsInAny(group_.areConcurrent(own, OneTrace{earlier.bits})))
          return;
        std::atomic_thread_fence(std::memory_order_acquire);
        judge<isLocal>(search_, lanes_, lane, {own[0]}, earlier,
                       planes_.written && planes_.written->digests[cell] == digest);
      });
      leaveTraces<1>(cell, own, Vector<uint32_t, 1>{digest});
    }
  }

  // Words and bytes are traced apart, so this judges an access against the traces of the other
  // size.
  [[gnu::always_inline]] void judgeOtherSize(size_t lane) {
    const uintptr_t address = addresses_[lane];
    const bool isWord = (address | lanes_.bytes) % 4 == 0;
    const OneTrace own = {common_ | actors_[lane]};
    for (uintptr_t at = address; at < address + lanes_.bytes; ++at) {
      const uintptr_t other = isWord ? at : at / 4;
      if (const uintptr_t key = Shadow::keyOf(other, !isWord); key != planes_.key)
        planes_ = planesIn(search_.shadow.chunkOf(key, search_.memos), key);
      if (!planes_.written && !planes_.reads && !planes_.atomics) return;
      const size_t cell = other % ShadowChunk::cellCount;
      forRivals<writes, isAtomic, true>(planes_, [&](const ShadowChunk::Traces& traces) {
        const Trace earlier = traces[cell];
        if (!holdsInAny(group_.areConcurrent(own, OneTrace{earlier.bits}))) return;
        std::atomic_thread_fence(std::memory_order_acquire);
        // The digest of a number of up to four bytes is that number.
        const uint64_t ownByte = isCopy_ ? bytesAt(digests_[lane] + (at - address), false)
                                         : digests_[lane] >> 8 * ((at - address) % 4);
        const uint64_t otherByte =
            planes_.written ? planes_.written->digests[cell] >> (isWord ? 0 : 8 * (at % 4)) : 0;
        judge<isLocal>(search_, lanes_, lane, {own[0]}, earlier, (ownByte ^ otherByte) % 256 == 0);
      });
    }
  }

  // Takes `count` lanes that lie side by side. Gives false if there is anything to judge, or if
  // they are not plainly in one chunk. To trace some of them again does no harm.
  template <size_t bytes, size_t count>
  [[gnu::always_inline]] bool traceIfQuiet(size_t lane) {
    constexpr bool isWord = bytes % 4 == 0;
    constexpr size_t cellBytes = isWord ? 4 : 1;
    constexpr size_t laneCells = bytes / cellBytes;
    constexpr size_t width = std::min(count * laneCells, blockLanes);
    if (addresses_[lane] % cellBytes != 0) return false;
    const size_t begin = enterCell(addresses_[lane] / cellBytes, isWord);
    if (begin + count * laneCells > ShadowChunk::cellCount) return false;

    for (size_t done = 0; done < count; done += width / laneCells) {
      const size_t cell = begin + done * laneCells;
      const auto own = common_ | repeated<width, laneCells>(actors_ + lane + done);
      if (isContested<width>(cell, own)) [[unlikely]]
        return false;
      Vector<uint32_t, width> digests;
      if (isCopy_) {
        for (size_t i = 0; i < width; ++i)
          digests[i] =
              bytesAt(digests_[lane + done + i / laneCells] + i % laneCells * cellBytes, isWord);
      } else {
        digests = __builtin_convertvector((repeated<width, laneCells>(digests_ + lane + done)),
                                          decltype(digests));
      }
      leaveTraces<width>(cell, own, digests);
    }
    return true;
  }

 private:
  // A row's values, each for as many cells as a lane has.
  template <size_t width, size_t laneCells>
  [[gnu::always_inline]] static Vector<uint64_t, width> repeated(const uint64_t* row) {
    const auto values = loadWords<width / laneCells>(row);
    Vector<uint64_t, width> cells;
    for (size_t i = 0; i < width; ++i) cells[i] = values[i / laneCells];
    return cells;
  }

  // Returns its place in `planes_`.
  [[gnu::always_inline]] size_t enterCell(uintptr_t cell, bool isWord) {
    if (const uintptr_t key = Shadow::keyOf(cell, isWord); key != planes_.key) [[unlikely]]
      planes_ = planesOf<writes, isAtomic>(search_, key);
    return cell % ShadowChunk::cellCount;
  }

  template <size_t width>
  [[gnu::always_inline]] bool isContested(size_t cell, const Vector<uint64_t, width>& own) const {
    bool isAny = false;
    forRivals<writes, isAtomic>(
        planes_, [&](const ShadowChunk::Traces& traces) __attribute__((always_inline)) {
          const auto earlier = loadWords<width>(&traces[cell]);
          // Most of global memory is reached once.
          if (isLocal || holdsInAny(earlier != 0))
            isAny |= holdsInAny(group_.areConcurrent(own, earlier));
        });
    return isAny;
  }

  template <size_t width>
  [[gnu::always_inline]] void leaveTraces(size_t cell, const Vector<uint64_t, width>& own,
                                          const Vector<uint32_t, width>& digests) const {
    if constexpr (writes && !isAtomic) {
      std::memcpy(&planes_.written->digests[cell], &digests, sizeof digests);
      // Whoever sees the trace compares the digest.
      std::atomic_thread_fence(std::memory_order_release);
      std::memcpy(&planes_.written->latest[cell], &own, sizeof own);
    } else {
      ShadowChunk::Pairs& pairs = *(writes ? planes_.atomics : planes_.reads);
      const auto kept = group_.keptOf(own, loadWords<width>(&pairs.latest[cell]),
                                      loadWords<width>(&pairs.older[cell]));
      std::memcpy(&pairs.older[cell], &kept, sizeof kept);
      std::memcpy(&pairs.latest[cell], &own, sizeof own);
    }
  }

  const RaceSearch& search_;
  const AccessedLanes& lanes_;
  const uint64_t* addresses_;
  const uint64_t* actors_;
  const uint64_t* digests_;
  uint64_t common_;  // The bits that the traces of all lanes share.
  Group<isLocal> group_;
  bool isCopy_;
  Planes planes_;
};

template <class Tracer>
[[gnu::noinline]] void traceAndJudge(const RaceSearch& search, const AccessedLanes& lanes,
                                     LaneSet chosen) {
  Tracer tracer(search, lanes);
  chosen.forEach([&](size_t lane) { tracer.traceAndJudge(lane); });
}

template <class Tracer>
[[gnu::noinline]] void judgeOtherSize(const RaceSearch& search, const AccessedLanes& lanes) {
  Tracer tracer(search, lanes);
  lanes.active.forEach([&](size_t lane) { tracer.judgeOtherSize(lane); });
}

// Whole blocks first, then single lanes, and last whatever is contested.
template <class Tracer, size_t bytes>
void traceOfSize(const RaceSearch& search, const AccessedLanes& lanes) {
  if (lanes.count == 1) {
    if (!Tracer(search, lanes).template traceIfQuiet<bytes, 1>(0))
      traceAndJudge<Tracer>(search, lanes, lanes.active);
    return;
  }
  withWidestVectors(search.level, [&search, &lanes]() __attribute__((always_inline)) {
    Tracer tracer(search, lanes);
    const LaneSet left = takeBlocks(lanes, CheckLanes::address, bytes,
                                    [&](size_t lane) __attribute__((always_inline)) {
                                      return tracer.template traceIfQuiet<bytes, blockLanes>(lane);
                                    });
    LaneSet contested{};
    left.forEach([&](size_t lane) __attribute__((always_inline)) {
      if (!tracer.template traceIfQuiet<bytes, 1>(lane)) contested.add(lane);
    });
    if (!contested.isEmpty()) traceAndJudge<Tracer>(search, lanes, contested);
  });
}

template <bool isLocal, bool writes, bool isAtomic>
void traceOfKind(const RaceSearch& search, const AccessedLanes& lanes) {
  using OwnTracer = Tracer<isLocal, writes, isAtomic>;
  const bool judgesAll = lanes.site->isAsyncCopy || lanes.site->mayMeetRestrict;
  withConstantSize(judgesAll ? 0 : lanes.bytes, [&](auto bytes) {
    if constexpr (bytes == 0 || (isAtomic && bytes != 4))
      traceAndJudge<OwnTracer>(search, lanes, lanes.active);
    else
      traceOfSize<OwnTracer, bytes>(search, lanes);
  });
  if (lanes.site->mayMixSizes && search.shadow.hasBothSizes()) [[unlikely]]
    judgeOtherSize<OwnTracer>(search, lanes);
}

}  // namespace

void RaceSearch::run(const AccessedLanes& lanes) const {
  using Function = void (*)(const RaceSearch&, const AccessedLanes&);
  static constexpr Function functions[2][2][2] = {
      {{traceOfKind<false, false, false>, traceOfKind<false, false, true>},
       {traceOfKind<false, true, false>, traceOfKind<false, true, true>}},
      {{traceOfKind<true, false, false>, traceOfKind<true, false, true>},
       {traceOfKind<true, true, false>, traceOfKind<true, true, true>}}};
  const CheckSite& site = *lanes.site;
  functions[lanes.memory == MemoryKind::local][site.writes()][site.isAtomic()](*this, lanes);
}

}  // namespace weft
