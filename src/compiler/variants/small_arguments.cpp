#include "compiler/variants/small_arguments.h"

#include <cstring>

namespace weft {
namespace {

// Zero for an argument that cannot be an integer.
uint64_t bitsOf(const ArgumentInfo& argument, const std::byte* block) {
  uint64_t bits = 0;
  if (block && argument.kind == ArgumentKind::value && argument.size <= sizeof bits)
    std::memcpy(&bits, block + argument.offset, argument.size);
  return bits;
}

}  // namespace

std::vector<SmallArgument> smallArgumentsOf(const KernelInfo& kernel, const std::byte* block) {
  std::vector<SmallArgument> found;
  for (uint32_t index = 0; index < kernel.arguments.size(); ++index)
    if (const uint64_t bits = bitsOf(kernel.arguments[index], block); SmallArgument::admits(bits))
      found.push_back({index, static_cast<uint32_t>(bits)});
  return found;
}

bool hasValue(const KernelInfo& kernel, const std::byte* block, SmallArgument argument) {
  return bitsOf(kernel.arguments[argument.index], block) == argument.value;
}

}  // namespace weft
