// Counts what one work-item does, from its code and the values of its integer arguments.
#pragma once

#include "tools/offline/kernel_choice.h"

namespace weft {

// Both sides of each branch count, and math functions do not.
struct ItemWork {
  double floatOperations = 0;  // A multiply-add is two.
  // Of global memory.
  double bytesRead = 0;
  double bytesWritten = 0;
};

// One for each argument block. There is none where the trips of some loop are not known.
std::vector<std::optional<ItemWork>> countWork(const KernelChoice& choice,
                                               std::span<const std::string_view> argumentBlocks);

}  // namespace weft
