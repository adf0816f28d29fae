#include "compiler/plan/choose_strip.h"

#include <llvm/IR/Instructions.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"

namespace weft {

using namespace llvm;

namespace {

// These count work-items in place of packets.
// The lines of a stretch fit in the second level of cache even if their pitch is a power of two.
constexpr Strip forSharing = {{128, 64}, 64};
// Each trip of a stretch becomes a run of its own, and a prefetcher follows only so many.
constexpr Strip forLongRuns = {{1, 4096}, 8};
// A line is used up before the next pushes it out of its set.
constexpr Strip forTransposing = {{128, 16}};

// In bytes.
constexpr int64_t widestItem = 16;
constexpr int64_t shortestJump = 1024;

bool isNear(Stride stride) { return stride.bytes > 0 && stride.bytes <= widestItem; }

bool isJump(Stride stride) {
  return stride.kind == Stride::Kind::pitch || std::abs(stride.bytes) >= shortestJump;
}

bool isLong(const LoopSummary& loop) {
  return loop.kind == LoopSummary::Trips::unknown || loop.trips >= 2 * forSharing.cutTrips;
}

struct Patterns {
  bool hasLoop = false;
  bool transposes = false;  // The rows of the range go down the columns of a matrix.
  bool walks = false;       // Neighbours read a run, and each trip one that lies far from the last.
  bool sharesWalk = false;  // All rows of the range do so with the same runs.
};

Patterns findPatterns(const CodeSummary& summary, unsigned along, unsigned across) {
  Patterns found;
  for (const auto& [instruction, access] : summary.accesses) {
    if (getLoadStorePointerOperand(instruction)->getType()->getPointerAddressSpace() !=
            globalSpace ||
        instruction->getFunction()->getName() != kernelName)
      continue;
    found.hasLoop |= !access.alongLoop.empty();
    found.transposes |= isJump(access.alongId[along]) && isNear(access.alongId[across]);
    if (!isa<LoadInst>(instruction) || access.alongLoop.size() != 1 ||
        !isNear(access.alongId[along]) || !isJump(access.alongLoop.front()) ||
        !isLong(summary.loops.lookup(access.loop)))
      continue;
    found.walks = true;
    found.sharesWalk |= access.alongId[across].isZero();
  }
  return found;
}

}  // namespace

Strip chooseStrip(const CodeSummary& summary, const Plan& plan, const VariantKey& key) {
  if (plan.runsByGroup) return {};
  const auto [along, across, other] = plan.dimensions;
  const Patterns found = findPatterns(summary, along, across);
  const bool isTall = key.extent[across] >= forSharing.packets.rows / 2;
  const bool canCut =
      plan.layout.lanes() > 1 && !plan.interleavesLanes && summary.privateBytes == 0;
  Strip strip;
  if (found.transposes && isTall && !found.hasLoop) {
    strip = forTransposing;
  } else if (found.sharesWalk && isTall && canCut) {
    strip = forSharing;
  } else if (found.walks && key.extent[along] >= VariantKey::longExtent && canCut) {
    strip = forLongRuns;
  }
  strip.packets = {std::max(strip.packets.rows / plan.layout.rows, 1U),
                   std::max(strip.packets.columns / plan.layout.columns, 1U)};
  return strip;
}

}  // namespace weft
