// Samples where threads are in generated code.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace weft {

// Sampling starts with the first such call, unless the application handles the signal that Linux
// would use, or a debugger would stop at it. The code must stay mapped.
void addSampledCode(std::span<const std::byte> code);

extern std::atomic<bool> hasSampledCode;

// The thread is sampled while this lives, up to 2,000 times a second. Time in a function that the
// code calls counts for the call.
class ScopedSampling {
 public:
  // The thread is about to call `entry`, on a stack that ends at `stackEnd`.
  ScopedSampling(const void* entry, const void* stackEnd);
  ScopedSampling(const ScopedSampling&) = delete;
  ~ScopedSampling();
};

// The addresses at which any thread has been found since the last call.
std::vector<uint64_t> takeSamples();

}  // namespace weft
