// What the two systems share of sampling.h: where code lies, and the samples that were taken.
#pragma once

#include <cstdint>

namespace weft {

// Each system defines this. False if it cannot sample.
bool startSampling();

struct Registers {
  uintptr_t instruction, stack, link;
};

// Records where a thread has been stopped, after it called `entry` on a stack that ends at
// `stackEnd`. It takes no lock and allocates nothing.
void addSample(uintptr_t entry, const Registers& at, const uintptr_t* stackEnd);

}  // namespace weft
