// Loads that take whole registers from memory and permute them, in place of a gather.
#pragma once

#include "compiler/emit/widen/access.h"

namespace weft {

// Each gives the items of the first `lanes` lanes, as `otherwise` must. An item that is shorter
// than a word comes at the low end of one.

// `otherwise` runs for a table in a buffer that may reach into another page.
llvm::Value* loadFromTable(const Access& access, unsigned lanes, Packet::Emitter otherwise);

// For each register of lanes, one window starts at the first lane's item and one ends with the last
// lane's. If any item lies in neither, `otherwise` runs.
llvm::Value* loadFromWindows(const Access& access, unsigned lanes, Packet::Emitter otherwise);

}  // namespace weft
