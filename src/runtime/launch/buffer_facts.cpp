#include "runtime/launch/buffer_facts.h"

#include "compiler/variants/executable.h"
#include "os/cpu_topology.h"
#include "support/settings.h"

namespace weft {
namespace {

// The addresses that a kernel may reach from one argument.
struct Reach {
  static Reach of(std::span<const std::byte> bytes) {
    const auto begin = reinterpret_cast<uintptr_t>(bytes.data());
    return {begin, begin + bytes.size()};
  }

  size_t size() const { return end - begin; }
  bool overlaps(const Reach& other) const { return begin < other.end && other.begin < end; }

  uintptr_t begin, end;
};

constexpr Reach anywhere = {0, UINTPTR_MAX};

// A pointer is looked up at each launch, since its allocation may have been replaced after the
// argument was set.
Reach reachOf(const Kernel& kernel, size_t index) {
  if (const Memory* object = kernel.arguments().objects()[index])
    return Reach::of({object->data(), object->size()});
  const void* pointer = kernel.arguments().pointerAt(index);
  if (!pointer) return {};
  const std::span<const std::byte> allocation = kernel.context().svm().find(pointer);
  return allocation.empty() ? anywhere : Reach::of(allocation);
}

// A core seldom has more of the caches than this to itself.
constexpr size_t leastBytes = size_t{8} << 20;

bool isStreamable(size_t bytes, size_t workItems) {
  constexpr size_t mostBytesPerItem = 256;
  if (settings().streamedBytes != 0) return bytes >= settings().streamedBytes;
  return bytes >= leastBytes && bytes >= cpuTopology().cacheBytes &&
         bytes / mostBytesPerItem <= workItems;
}

}  // namespace

BufferFacts examineBuffers(const Kernel& kernel, size_t workItems) {
  BufferFacts facts;
  std::array<Reach, 64> earlier;
  size_t count = 0;
  size_t totalBytes = 0;
  for (size_t index = 0; index < kernel.arguments().objects().size(); ++index) {
    const Reach reach = reachOf(kernel, index);
    if (reach.size() == 0) continue;
    facts.areSmall &= reach.size() < smallIndexLimit;
    totalBytes += std::min(reach.size(), smallIndexLimit);
    if (index < 64 && isStreamable(reach.size(), workItems))
      facts.streamable |= uint64_t{1} << index;
    facts.areDistinct = facts.areDistinct && count < earlier.size() &&
                        std::none_of(
                            earlier.begin(), earlier.begin() + count,
                            [&](const Reach& other) { return reach.overlaps(other); });
    if (facts.areDistinct) earlier[count++] = reach;
  }
  facts.outgrowCaches =
      totalBytes >= (settings().streamedBytes != 0 ? settings().streamedBytes : leastBytes);
  return facts;
}

}  // namespace weft
