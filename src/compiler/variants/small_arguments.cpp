#include "compiler/variants/small_arguments.h"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

// In bytes. A larger struct is a table, and no description of a layout.
constexpr size_t largestArgument = 256;

uint64_t bitsOf(const ArgumentInfo& argument, const std::byte* block, size_t offset, size_t bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, block + argument.offset + offset, std::min(bytes, argument.size - offset));
  return bits;
}

}  // namespace

// Types are not known here, so each word is offered, together with the next if that allows it.
std::vector<SmallArgument> smallArgumentsOf(const KernelInfo& kernel, const std::byte* block) {
  std::vector<SmallArgument> found;
  for (uint32_t index = 0; block && index < kernel.arguments.size(); ++index) {
    const ArgumentInfo& argument = kernel.arguments[index];
    if (argument.kind != ArgumentKind::value || argument.size > largestArgument) continue;
    for (uint32_t offset = 0; offset < argument.size; offset += 4)
      for (const uint32_t bytes : {8, 4})
        if (const uint64_t bits = bitsOf(argument, block, offset, bytes);
            SmallArgument::admits(bits)) {
          found.push_back({index, static_cast<uint32_t>(bits), offset, bytes});
          break;
        }
  }
  return found;
}

bool hasValue(const KernelInfo& kernel, const std::byte* block, SmallArgument argument) {
  return block && bitsOf(kernel.arguments[argument.index], block, argument.offset,
                         argument.bytes) == argument.value;
}

}  // namespace weft
