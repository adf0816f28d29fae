#include "compiler/plan/cache_model.h"

#include <llvm/ADT/MapVector.h>

#include <numeric>

#include "compiler/ir/address_space.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// A prefetcher takes accesses that lie this close for one run.
constexpr int64_t runGap = 2 * limits::cacheLine;
// The odds that a pitch is a multiple of the size of a way.
constexpr float pitchAliasOdds = 0.5;
// A stride that uses at most this many sets counts as aliased.
constexpr unsigned fewSets = 4;

// Accesses that lie close together, and so share their lines.
struct Cluster {
  const AccessSummary* access = nullptr;
  float frequency = 0;
  float cycles = 0;
  bool isWritten = false;
};

bool isNear(Stride stride) { return stride.isConstant() && std::abs(stride.bytes) < runGap; }

// Among how many sets the addresses with this stride are spread.
unsigned setsOf(Stride stride, const Caches& caches) {
  if (stride.kind == Stride::Kind::pitch) return 1;
  const int64_t way = caches.bytes / caches.ways;
  return way / std::max(stride.isConstant() ? std::gcd(way, stride.bytes) : 1, limits::cacheLine);
}

// The share of `demand` that `capacity` does not cover.
float excess(float demand, float capacity) { return demand > capacity ? 1 - capacity / demand : 0; }

// Runs that go forward a little in each pass, and so stay in the cache together.
struct Streams {
  float count = 0;
  float lines = 0;  // That they fetch in one pass.
  float linesInSet = 0;
  Terms inFewSets;  // The cycles of the accesses that conflicts would slow down.
};

}  // namespace

Terms cacheCycles(ArrayRef<TimedStep> steps, bool repeatsInLoop, const PacketAxes& packet,
                  const CodeSummary& summary, const Caches& caches) {
  const auto [rows, columns] = packet.layout;
  Terms terms;
  SmallMapVector<std::pair<uint64_t, int64_t>, Cluster, 8> clusters;
  for (const TimedStep& step : steps) {
    const Value* pointer = getLoadStorePointerOperand(step.instruction);
    if (!pointer) continue;
    const unsigned space = pointer->getType()->getPointerAddressSpace();
    const float cycles = step.frequency * step.cost.cycles;
    if (space == privateSpace)
      terms[Term::privateOverflow] +=
          cycles * excess(1.0F * summary.privateBytes * rows * columns, caches.bytes);
    const AccessSummary* access = summary.accessOf(*step.instruction);
    if (space != globalSpace || !access) continue;
    Cluster& cluster = clusters[{access->base, (access->offset + runGap / 2) & -runGap}];
    cluster = {access, std::max(cluster.frequency, step.frequency), cluster.cycles + cycles,
               cluster.isWritten || isa<StoreInst>(step.instruction)};
  }

  Streams streams;
  for (const Cluster& cluster : make_second_range(clusters)) {
    const Stride along = cluster.access->alongId[packet.alongRow];
    const Stride across = rows > 1 ? cluster.access->alongId[packet.acrossRows] : Stride();
    const Stride advance = repeatsInLoop ? cluster.access->alongLoop.front() : along;
    if (advance.isZero() || advance.kind == Stride::Kind::irregular) continue;
    const float runs = (isNear(along) ? 1 : columns) * (isNear(across) ? 1 : rows);
    if (!isNear(advance)) {
      const float runBytes = (isNear(along) ? std::abs(along.bytes) * columns : 0) +
                             (isNear(across) ? std::abs(across.bytes) * rows : 0);
      const bool isAliased = setsOf(advance, caches) <= fewSets;
      // Lines that are spread over the sets stay for the next packets, which use the rest of them.
      const LoopSummary loop = summary.loops.lookup(cluster.access->loop);
      const bool fits = loop.kind != LoopSummary::Trips::constant ||
                        loop.trips <= setsOf(advance, caches) * caches.ways;
      const bool isReused = repeatsInLoop && !isAliased && fits && isNear(along) && !along.isZero();
      const float misses = isReused ? std::min(runBytes / limits::cacheLine, 1.0F) : 1;
      terms[isAliased ? Term::aliasedJumps : Term::jumps] +=
          cluster.frequency * runs * misses * caches.missCycles;
      terms[Term::lines] +=
          cluster.frequency * runs * runBytes / limits::cacheLine * caches.lineCycles;
      continue;
    }
    streams.count += runs;
    streams.lines += cluster.frequency * runs * std::abs(advance.bytes) *
                     (repeatsInLoop ? 1 : columns) / limits::cacheLine;
    const Stride apart = isNear(along) ? across : along;
    if (const unsigned sets = setsOf(apart, caches); runs > 1 && sets <= fewSets) {
      streams.linesInSet += runs / sets;
      streams.inFewSets[cluster.isWritten ? Term::storeConflicts : Term::conflicts] +=
          cluster.cycles * (apart.isConstant() ? 1 : pitchAliasOdds);
    }
  }
  terms[Term::lines] += streams.lines * caches.lineCycles;
  terms[Term::lostStreams] =
      streams.lines * caches.missCycles * excess(streams.count, caches.streams);
  // Memory is fastest where each packet takes much from few places.
  if (packet.outgrowsCaches && !repeatsInLoop)
    terms[Term::memoryRuns] = streams.count * caches.runCycles;
  if (streams.linesInSet > caches.crowdedSet)
    terms.add(streams.inFewSets, std::log2(streams.linesInSet / caches.crowdedSet));
  return terms;
}

}  // namespace weft
