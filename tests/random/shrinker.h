// Makes a failing kernel as small as it can while it still fails.
#pragma once

#include <functional>

#include "random/tree.h"

namespace weft::random {

// `fails` is asked about many changed kernels, some of which are undefined.
void shrink(Kernel& kernel, const std::function<bool(const Kernel&)>& fails);

}  // namespace weft::random
