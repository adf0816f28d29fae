// The size of work-groups: the largest that a kernel allows, and the choice when none is given.
#pragma once

#include "compiler/kernel_info.h"

namespace weft {

size_t maxWorkGroupSize(const KernelInfo& kernel);
size_t subGroupsIn(const KernelInfo& kernel, const Size3& localSize);
size_t mostSubGroups(const KernelInfo& kernel);

// No global size is zero. The result divides it, unless the kernel needs or allows otherwise.
// It depends on nothing of the machine, since a group's floating-point sums depend on it.
Size3 chooseLocalSize(const KernelInfo& kernel, const Size3& globalSize);

}  // namespace weft
