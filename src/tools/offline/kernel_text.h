// What the kernel compiler makes of one kernel, as text.
#pragma once

#include "tools/offline/kernel_choice.h"

namespace weft {

// The IR is that which the backend gets.
std::string irOf(const KernelChoice& choice);
std::string assemblyOf(const KernelChoice& choice);

// The source, with each line's width and what becomes of its accesses and branches. The program
// must have been built with line tables.
std::string explanationOf(const KernelChoice& choice);

}  // namespace weft
