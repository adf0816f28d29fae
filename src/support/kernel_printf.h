// The host's side of a kernel's printf.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

// An argument block is a list of 64-bit words. Each argument is a tag and then a word for each of
// its elements; a tag of zero ends the list. So no format can make printf read beyond the block.
struct PrintfTag {
  enum class Kind : uint16_t { end, integer, floatingPoint, pointer };  // Sign-extended; a double.

  Kind kind;
  uint16_t elementBits;
  uint32_t elementCount;
};
static_assert(sizeof(PrintfTag) == sizeof(uint64_t));

// Writes to stdout in one piece, whatever the locale. Returns 0, or -1 if a conversion is invalid
// or does not fit its argument; that conversion is then written as it stands.
int kernelPrintf(const char* format, const std::byte* arguments) noexcept;

void flushKernelPrintf();

}  // namespace weft
