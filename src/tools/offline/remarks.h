// Puts the vectoriser's decisions into words. It asks the same analyses as the vectoriser does.
#pragma once

#include "compiler/pipeline.h"
#include "tools/offline/listing.h"

namespace weft {

// Covers the form that runs most packets. For a scalar plan, it names what would slow vectors down.
// Needs: the regions, not yet vectorised.
void remarkOnRegions(Compilation& job, Listing& listing);

// Needs: LLVM's loop vectoriser has run.
void remarkOnVectorLoops(llvm::Module& module, Listing& listing);

}  // namespace weft
