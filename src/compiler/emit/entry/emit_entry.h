// Vectorises the regions, and puts the loops over groups and packets around them.
// Needs: normalised regions.
// Leaves: one exported function, a KernelEntry named entryName, and a finished scratch layout.
#pragma once

#include "compiler/emit/regions/split_barriers.h"
#include "compiler/kernel_info.h"
#include "support/cpu_level.h"

namespace weft {

inline constexpr llvm::StringLiteral entryName = "weft.entry";

enum EntryParameter : unsigned { argumentsOfEntry, launchOfEntry, boxOfEntry, scratchOfEntry };

void emitEntry(const Regions& regions, const KernelInfo& info, const Plan& plan,
               const VariantKey& key, ScratchLayout& scratch, CpuLevel level);

}  // namespace weft
