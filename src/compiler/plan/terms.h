// The parts that an estimate is the sum of. Each is in cycles, before a machine's weight for it.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace weft {

enum class Term {
  // Scalar plans.
  scalarWork,
  scalarAccesses,
  scalarStalls,  // Waiting for results.
  scalarSpills,
  mispredictions,
  vectorLoops,  // Loops that LLVM's loop vectoriser takes.
  turns,        // All the work of lanes that take turns.
  // Packets.
  uniformWork,
  arithmetic,
  shuffles,
  runs,  // Accesses to neighbouring elements.
  maskedRuns,
  gathers,
  scatters,
  laneCalls,  // Atomics and calls that go lane by lane.
  masks,
  stalls,
  gatherStalls,  // The same in code that gathers.
  idleLanes,     // Lanes that have left a divergent loop.
  edges,         // Partial packets, at the ends of long rows and of short ones.
  shortEdges,
  failedGuesses,
  spills,  // Outside loops, and in them.
  loopSpills,
  // Any plan.
  divisions,
  sharedSums,  // Running a loop once for each share of its sums.
  packetStarts,
  // Caches.
  lines,            // Fetching lines in order.
  jumps,            // Starting a run where the prefetcher does not expect it.
  aliasedJumps,     // The same by a pitch or a multiple of a way's size, so in few sets.
  lostStreams,      // More runs at once than the prefetcher follows.
  memoryRuns,       // Taking up a run again, in buffers that outgrow the caches.
  conflicts,        // More lines in use in one set than it has ways.
  storeConflicts,   // The same for lines that are written.
  privateOverflow,  // The private arrays of a packet outgrow the first cache.
};

inline constexpr auto termNames = std::to_array<std::string_view>(
    {"scalarWork",  "scalarAccesses", "scalarStalls", "scalarSpills",   "mispredictions",
     "vectorLoops", "turns",          "uniformWork",  "arithmetic",     "shuffles",
     "runs",        "maskedRuns",     "gathers",      "scatters",       "laneCalls",
     "masks",       "stalls",         "gatherStalls", "idleLanes",      "edges",
     "shortEdges",  "failedGuesses",  "spills",       "loopSpills",     "divisions",
     "sharedSums",  "packetStarts",   "lines",        "jumps",          "aliasedJumps",
     "lostStreams", "memoryRuns",     "conflicts",    "storeConflicts", "privateOverflow"});
static_assert(termNames.size() == static_cast<size_t>(Term::privateOverflow) + 1);

// A number for each term: its cycles, or its weight.
struct Terms {
  constexpr float& operator[](Term term) { return values[static_cast<size_t>(term)]; }
  constexpr float operator[](Term term) const { return values[static_cast<size_t>(term)]; }

  void add(const Terms& other, float factor = 1) {
    for (size_t i = 0; i < values.size(); ++i) values[i] += factor * other.values[i];
  }

  float weighted(const Terms& weights) const {
    float sum = 0;
    for (size_t i = 0; i < values.size(); ++i) sum += weights.values[i] * values[i];
    return sum;
  }

  std::array<float, termNames.size()> values{};
};

// A term that is not listed has a weight of 1.
constexpr Terms weightsOf(std::initializer_list<std::pair<Term, float>> listed) {
  Terms weights;
  weights.values.fill(1);
  for (const auto& [term, weight] : listed) weights[term] = weight;
  return weights;
}

}  // namespace weft
