// Tells whether each spin loop is run by one work-item of the group, while the others have nothing
// to do before the next barrier that could end its wait. It can then keep its thread, and its
// packet may have any size. Needs: normalised control flow, item parameters, and every barrier in
// the kernel itself.
#pragma once

#include "compiler/analysis/waits.h"
#include "compiler/variant_key.h"

namespace weft {

bool spinsAlone(llvm::Function& kernel, const Waits& waits, const VariantKey& key);

}  // namespace weft
