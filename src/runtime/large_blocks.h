// Large blocks of memory. They are mapped on huge pages, and kept for reuse, because faulting a
// fresh block in costs several times as much as a kernel that fills it.
//
// A page lies on the NUMA node of the thread that first touches it. So nothing here touches one,
// and a block is reused only for the same `home`: the nodes whose threads will work on it. Zero
// says that those are not known.
#pragma once

#include <cstddef>
#include <span>

#include "support/cpu_topology.h"

namespace weft {

// At least `size` bytes, from the start of a page. Empty if the system refuses.
std::span<std::byte> obtainLargeBlock(size_t size, NodeSet home);
void returnLargeBlock(std::span<std::byte> block, NodeSet home);

// Gives the system those that are kept.
void releaseSpareBlocks();

}  // namespace weft
