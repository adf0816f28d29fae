// Puts the vectoriser's decisions into words. It asks the same analyses as the vectoriser does.
#pragma once

#include "compiler/emit/regions/split_barriers.h"
#include "support/cpu_level.h"
#include "tools/offline/listing.h"

namespace weft {

// Covers the form that runs most packets. For a scalar plan, it names what would slow vectors down.
// Returns a sentence on the obstacle that lies deepest in loops, if there is any.
// Needs: the regions, not yet vectorised.
std::string remarkOnRegions(const Regions& regions, const Plan& plan, const VariantKey& key,
                            CpuLevel level, Listing& listing);

// Needs: LLVM's loop vectoriser has run.
void remarkOnVectorLoops(llvm::Module& module, Listing& listing);

}  // namespace weft
