// Copies and fills, spread over an executor's threads when they are large.
#pragma once

#include <cstddef>
#include <span>

#include "exec/executor.h"
#include "support/kernel_abi.h"

namespace weft {

// Rows and slices in memory, from the first byte of a region.
template <class Byte>
struct Pitched {
  Byte* start;
  size_t rowPitch;
  size_t slicePitch;
};

// The two ranges may overlap.
void copyBytes(Executor& executor, void* target, const void* source, size_t size);

// `region` counts bytes in a row, rows and slices. The two are the same or share no byte.
void copyRect(Executor& executor, Pitched<std::byte> target, Pitched<const std::byte> source,
              const Size3& region);

// The pattern has at most 128 bytes, and its size divides `size`.
void fillBytes(Executor& executor, void* target, size_t size, std::span<const std::byte> pattern);

// As fillBytes, for each row.
void fillRect(Executor& executor, Pitched<std::byte> target, const Size3& region,
              std::span<const std::byte> pattern);

}  // namespace weft
