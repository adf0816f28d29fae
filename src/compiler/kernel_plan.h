// How a variant packs its work-items into lanes: a plain value, which can be stored and printed.
#pragma once

#include <array>
#include <string>

namespace weft {

// A packet is `rows` runs of `columns` neighbouring work-items. Both are powers of two.
struct Layout {
  unsigned rows = 1;
  unsigned columns = 1;

  unsigned lanes() const { return rows * columns; }
  auto operator<=>(const Layout&) const = default;
};

// How hard LLVM works on the code. Low effort compiles sooner, to slower code with the same
// results.
enum class Effort : unsigned char { full, low };

// Packets that run one after the other, so that they read memory in long runs, or find in the cache
// what the last one has read.
struct Strip {
  Layout packets;
  // If not zero, long loops are cut into stretches of so many trips, and the packets take turns.
  unsigned cutTrips = 0;

  bool operator==(const Strip&) const = default;
};

struct Plan {
  // Of the fast code, which runs whole packets. With one lane, the kernel stays scalar.
  Layout layout;
  // Of the code for what is left: partial packets, and those for which a guess was wrong.
  Layout fallbackLayout;
  // There is no fast code: the fallback has its layout, and runs every packet.
  bool isSingleForm = false;
  // Each element of a vector gets a register of lanes. Otherwise whole vectors lie side by side.
  bool splitsVectors = false;
  // Each lane keeps to scalar registers, and the lanes' instructions take turns. This hides the
  // latency of table look-ups, with no gather. The fallback is the scalar code.
  bool interleavesLanes = false;
  // A scalar kernel runs the iterations of its own loops side by side.
  bool vectorizesLoops = false;
  // A scalar kernel runs alike statements on neighbouring elements side by side.
  bool packsStatements = false;
  // A scalar kernel's shortest loops make several trips at a time.
  bool unrollsLoops = false;
  // In a scalar kernel whose only loop is a sum, neighbouring work-items run that loop together.
  bool pairsItems = false;
  bool runsByGroup = false;
  // Its packets may wait for each other, so each must be able to make way for the next.
  bool yields = false;
  // For a kernel that runs by work-item: the dimensions along a row, across rows, and the other.
  std::array<unsigned, 3> dimensions = {0, 1, 2};
  // For a kernel that runs by work-item. One with a private array has no cut.
  Strip strip{};
  // Streams through global memory are fetched ahead of their use.
  bool prefetches = false;
  Effort effort = Effort::full;
  // About how long it takes to compile. It comes from counts, so it is the same on every machine.
  unsigned compileMilliseconds = 0;

  bool operator==(const Plan&) const = default;
};

// A kernel that takes this long to compile does not get the best code for each size of group at
// once.
inline constexpr unsigned costlyMilliseconds = 100;

// Such as "4x16 along dimension 0, split".
std::string describe(const Plan& plan);

}  // namespace weft
