// Everything that one variant of a kernel assumes about its launches.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "support/kernel_abi.h"

namespace weft {

// Buffers below this size, and ids below this count, leave 32-bit indices far from wrapping.
inline constexpr size_t smallIndexLimit = (size_t{1} << 31) - (size_t{1} << 24);

// The value of an argument, or of a part of a vector or a struct, that may be a small integer such
// as a stride or a divisor.
struct SmallArgument {
  // Zero is mostly where a count starts.
  static bool admits(uint64_t value) { return value != 0 && value <= 64; }

  uint32_t index;
  uint32_t value;
  // The bytes of the argument that hold it, as far as the argument reaches.
  uint32_t offset = 0;
  uint32_t bytes = 8;

  bool operator==(const SmallArgument&) const = default;
};

// What a launch lets the compiler assume.
struct VariantRequest {
  const Launch& launch;
  // Every object that the kernel can reach is smaller than smallIndexLimit bytes. False where that
  // is unknown, as for a pointer into the application's own memory.
  bool hasSmallBuffers;
  // One word for each image argument (its format) and sampler argument (its bits), in order.
  std::span<const uint32_t> imageWords;
  // As in VariantKey.
  bool hasDistinctBuffers = false;
  uint64_t streamableBuffers = 0;
  // How long the launch may be expected to take.
  uint64_t nanoseconds = UINT32_MAX;
  // As in VariantKey.
  bool outgrowsCaches = false;
  // The argument block. Without it, the code binds no argument.
  const std::byte* arguments = nullptr;
};

struct VariantKey {
  static constexpr unsigned longExtent = 256;
  static constexpr unsigned linearExtent = 1024;
  static constexpr unsigned roundSize = 64;

  // Both the enqueued and the actual size of every group.
  std::optional<Size3> localSize;
  // One thread runs each group. Otherwise the code runs by work-item, across groups.
  bool runsByGroup = false;
  // For a kernel that runs by group: the most work-items that one holds.
  size_t groupCapacity = 1;
  // Where the launch decides it, and not the kernel.
  std::optional<unsigned> subGroupSize;
  // Global ids, with their offsets, are below smallIndexLimit.
  bool hasSmallIds = true;
  bool hasSmallBuffers = true;
  // No two pointer arguments lead into the same memory.
  bool hasDistinctBuffers = false;
  // A bit for each of the first arguments whose buffer the launch may well fill, and that is larger
  // than the caches.
  uint64_t streamableBuffers = 0;
  // The buffers together are too large to stay in the caches from one launch to the next.
  bool outgrowsCaches = false;
  // Although the kernel asks about its groups, they are so small that it runs by work-item.
  bool fusesGroups = false;
  // The groups are uniform tiles that share nothing, so the kernel runs by work-item after all if
  // it only makes global ids of them.
  bool mayDissolveGroups = false;
  // For a kernel that may run by work-item, roughly how long each dimension is: at least 4, 16, 64
  // or longExtent; linearExtent if it is the only one worth packing, or 2, 4, 16 or longExtent if
  // the kernel has a loop and so few work-items for each core; else 1.
  std::array<unsigned, 3> extent = {linearExtent, 1, 1};
  // A kernel with a loop has two long dimensions that are multiples of roundSize, so wide packets
  // leave nothing over. This only guides the plan.
  bool hasRoundSizes = false;
  // As in VariantRequest; empty in the variant that reads formats and samplers at run time.
  std::vector<uint32_t> imageWords;
  // Those that the code may bind as constants. It suits any launch that agrees in those it does.
  std::vector<SmallArgument> smallArguments;

  bool operator==(const VariantKey&) const = default;
};

struct KernelInfo;

// The most that is worth assuming about a launch. A kernel that has been found to wait runs by
// group, whether or not it can see its groups, since they decide who may wait for whom.
VariantKey keyFor(const KernelInfo& kernel, const VariantRequest& request, bool waits = false);

// Whether code that was made for `made` is right for `wanted` too, and only fitted to a larger
// range.
bool canStandIn(const VariantKey& made, const VariantKey& wanted);

// Whether the two run by group, and differ at most in their groups.
bool differsInGroups(const VariantKey& a, const VariantKey& b);

// For groups of any shape that hold at most so many work-items.
VariantKey withAnyGroups(VariantKey key, size_t capacity);

// A key that many more launches share.
VariantKey generalized(VariantKey key);

}  // namespace weft
