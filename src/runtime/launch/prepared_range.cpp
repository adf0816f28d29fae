#include "runtime/launch/prepared_range.h"

#include "exec/grid.h"
#include "runtime/checks/launch_checker.h"
#include "runtime/launch/tuned_run.h"
#include "support/kernel_printf.h"

namespace weft {
namespace {

// Returns the part's groups, unless it has none, and sets `localSize` to their size.
std::optional<Box> selectPart(const Launch& launch, unsigned part, Size3& localSize) {
  Box groups;
  for (unsigned d = 0; d < 3; ++d) {
    const size_t full = launch.enqueuedLocalSize[d];
    const size_t count = launch.groupCount[d];
    const size_t last = sizeOfGroup(launch, d, count - 1);
    const size_t fullCount = last == full ? count : count - 1;
    const bool isEdge = part >> d & 1;
    groups.begin[d] = isEdge ? fullCount : 0;
    groups.end[d] = isEdge ? count : fullCount;
    if (groups.begin[d] == groups.end[d]) return std::nullopt;
    localSize[d] = isEdge ? last : full;
  }
  return groups;
}

Launch describeLaunch(const NDRange& range, size_t localArgumentBytes) {
  Launch launch = {range.globalSize, range.globalOffset, range.localSize, range.localSize};
  for (unsigned d = 0; d < 3; ++d)
    launch.groupCount[d] = range.localSize[d] == 1
                               ? range.globalSize[d]
                               : (range.globalSize[d] - 1) / range.localSize[d] + 1;
  launch.dimensions = range.dimensions;
  launch.localArgumentBytes = localArgumentBytes;
  return launch;
}

}  // namespace

PreparedRange::PreparedRange(const NDRange& range, size_t localArgumentBytes)
    : launch_(describeLaunch(range, localArgumentBytes)) {}

void PreparedRange::chooseVariants(Executable& executable, size_t kernel,
                                   const VariantRequest& request) {
  usesPrintf_ = executable.program().kernelAt(kernel).usesPrintf;
  for (unsigned part = 0; part < partCount; ++part) {
    if (!selectPart(launch_, part, launch_.localSize)) continue;
    variants_[part] = &executable.variant(kernel, request);
    waits_ |= variants_[part]->best().waits;
    // Such a kernel cannot tell the parts apart, so one call covers them all.
    if (variants_[part]->best().unit == Variant::Unit::workItem) break;
  }
}

void PreparedRange::run(const RangeRun& run) const {
  Launch launch = launch_;
  launch.context = run.context;
  launch.instance = run.instance;
  if (run.checker) run.checker->attachTo(launch);
  const auto codeOf = [&](const TunedVariant* variant) {
    return run.checker ? run.checker->guarded(variant->best()) : variant->best();
  };
  if (waits_) {
    // The order of groups runs across the parts. The code for an edge serves groups of any size.
    TunedVariant* last = nullptr;
    for (TunedVariant* variant : variants_)
      if (variant) last = variant;
    const Box groups = {{}, launch.groupCount};
    runTuned(
        run.executor, *last,
        {codeOf(last), run.arguments, launch, groups, run.sharing, /*keepsOrderOfGroups=*/true},
        run.pace);
  } else {
    for (unsigned part = 0; part < partCount; ++part) {
      TunedVariant* variant = variants_[part];
      if (!variant) continue;
      const Box groups = *selectPart(launch_, part, launch.localSize);
      const bool countsItems = variant->best().unit == Variant::Unit::workItem;
      const Box box = countsItems ? Box{{}, launch_.globalSize} : groups;
      runTuned(run.executor, *variant, {codeOf(variant), run.arguments, launch, box, run.sharing},
               run.pace);
      if (countsItems) break;
    }
  }
  if (usesPrintf_) flushKernelPrintf();
  if (run.checker) run.checker->finish();
}

}  // namespace weft
