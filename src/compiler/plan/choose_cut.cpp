#include "compiler/plan/choose_cut.h"

#include <llvm/IR/Instructions.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"

namespace weft {

using namespace llvm;

namespace {

struct Strip {
  unsigned trips;
  unsigned rows;  // In work-items.
  unsigned columns;
};

// The lines of a stretch fit in the second level of cache even if their pitch is a power of two.
constexpr Strip forSharing = {64, 128, 64};
// Each trip of a stretch becomes a run of its own, and a prefetcher follows only so many.
constexpr Strip forLongRuns = {8, 1, 4096};
// In bytes.
constexpr int64_t widestItem = 16;
constexpr int64_t shortestJump = 1024;

// Whether neighbours read a run, and the next trip one that lies far from it.
bool walksDownColumn(const Instruction& instruction, const AccessSummary& access, unsigned along) {
  if (!isa<LoadInst>(instruction) || getLoadStoreAddressSpace(&instruction) != globalSpace ||
      instruction.getFunction()->getName() != kernelName || access.alongLoop.size() != 1)
    return false;
  const int64_t step = access.alongId[along].bytes;
  const Stride jump = access.alongLoop.front();
  return step > 0 && step <= widestItem &&
         (jump.kind == Stride::Kind::pitch || std::abs(jump.bytes) >= shortestJump);
}

}  // namespace

Cut chooseCut(const CodeSummary& summary, const Plan& plan, const VariantKey& key) {
  if (plan.runsByGroup || plan.layout.lanes() == 1 || plan.interleavesLanes ||
      summary.privateBytes != 0)
    return {};
  const auto [along, across, other] = plan.dimensions;
  bool isShared = false;
  bool isWalked = false;
  for (const auto& [instruction, access] : summary.accesses) {
    if (!walksDownColumn(*instruction, access, along)) continue;
    const LoopSummary loop = summary.loops.lookup(access.loop);
    if (!loop.isCounted ||
        (loop.kind != LoopSummary::Trips::unknown && loop.trips < 2 * forSharing.trips))
      continue;
    isWalked = true;
    isShared |= access.alongId[across].isZero() && key.extent[across] >= forSharing.rows / 2;
  }
  if (!isShared && (!isWalked || key.extent[along] < VariantKey::longExtent)) return {};
  const auto [trips, rows, columns] = isShared ? forSharing : forLongRuns;
  return {trips,
          {std::max(rows / plan.layout.rows, 1U), std::max(columns / plan.layout.columns, 1U)}};
}

}  // namespace weft
