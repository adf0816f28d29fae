// A region that is guarded by `id < n` has nothing to do for later work-items. This makes it note
// n in the group's state, which ends the loop over its packets early.
// Needs: regions with derived ids.
#pragma once

#include "compiler/emit/regions/split_barriers.h"

namespace weft {

void boundPackets(Regions& regions);

}  // namespace weft
