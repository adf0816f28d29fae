#include "runtime/checks/known_memory.h"

#include <cstring>

#include "runtime/host_checks/quarantine.h"

namespace weft {
namespace {

// No process has memory below the first of these, or from the second on.
constexpr uintptr_t lowestAddress = 1 << 16;
constexpr uintptr_t highestAddress = uintptr_t{1} << 56;
constexpr MemoryRange nothing = {"NULL", 0, 0, 0};
constexpr MemoryRange unknown = {"", 0, unknownExtent.bytes, unknownExtent.bytes};

uintptr_t addressOf(const Kernel& kernel, const ArgumentInfo& argument) {
  uintptr_t address = 0;
  std::memcpy(&address, &kernel.arguments().block()[argument.offset], sizeof(address));
  return address;
}

bool isGlobal(const ArgumentInfo& argument) {
  return argument.kind == ArgumentKind::globalPointer ||
         argument.kind == ArgumentKind::constantPointer;
}

// A pointer to where two overlap or touch may belong to either.
std::vector<MemoryRange> merged(std::vector<MemoryRange> ranges) {
  std::ranges::sort(ranges, {}, &MemoryRange::begin);
  std::vector<MemoryRange> apart;
  for (const MemoryRange& range : ranges) {
    if (apart.empty() || range.begin > apart.back().begin + apart.back().bytes) {
      apart.push_back(range);
    } else {
      MemoryRange& last = apart.back();
      last.writableBytes = last.bytes =
          std::max(last.bytes, range.begin + range.bytes - last.begin);
    }
  }
  return apart;
}

}  // namespace

KnownMemory::KnownMemory(const Kernel& kernel) {
  const std::vector<ArgumentInfo>& arguments = kernel.info().arguments;
  const KernelArguments& values = kernel.arguments();
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Memory* buffer = isGlobal(arguments[index]) ? values.objects()[index] : nullptr;
    if (!buffer) {
      extents_.push_back({0, values.localBytes(index), values.localBytes(index)});
      continue;
    }
    const uint64_t writableBytes = buffer->kernelsMayWrite() ? buffer->size() : 0;
    const auto begin = reinterpret_cast<uintptr_t>(buffer->data());
    extents_.push_back({addressOf(kernel, arguments[index]) - begin, buffer->size(), writableBytes,
                        buffer->size(), (buffer->flags() & CL_MEM_WRITE_ONLY) != 0});
    if (std::shared_ptr<UnwrittenBytes> bytes = UnwrittenBytes::around(buffer->data())) {
      unwritten_.emplace_back(index, std::move(bytes));
      begins_.push_back(begin);
    }
    ranges_.push_back({arguments[index].name.c_str(), begin, buffer->size(), writableBytes});
  }
  for (const std::span<std::byte> bytes : kernel.context().svm().all())
    ranges_.push_back({"a shared allocation", reinterpret_cast<uintptr_t>(bytes.data()),
                       bytes.size(), bytes.size()});
  ranges_ = merged(std::move(ranges_));

  for (size_t index = 0; index < arguments.size(); ++index) {
    if (!isGlobal(arguments[index]) || values.objects()[index]) continue;
    const uintptr_t address = addressOf(kernel, arguments[index]);
    // Every access through it is then refused, and reported at its line.
    if (isInFreedAllocation(values.pointerAt(index))) continue;
    const MemoryRange& range = around(address);
    pointers_.emplace_back(index, range.begin);
    extents_[index] = {address - range.begin, range.bytes, range.writableBytes, range.bytes};
  }
}

KnownMemory::KnownMemory(const KnownMemory& ancestor, const KernelArguments& arguments)
    : unwritten_(ancestor.unwritten_), ranges_(ancestor.ranges_) {
  for (size_t index = 0; index < arguments.objects().size(); ++index)
    extents_.push_back({0, arguments.localBytes(index), arguments.localBytes(index)});
}

void KnownMemory::catchUp() {
  // Shared memory is only found to be unwritten as its launch starts.
  for (const auto& [argument, begin] : std::exchange(pointers_, {}))
    if (auto bytes = UnwrittenBytes::around(reinterpret_cast<const std::byte*>(begin))) {
      unwritten_.emplace_back(argument, std::move(bytes));
      begins_.push_back(begin);
    }
  for (size_t i = 0; i < begins_.size(); ++i) {
    const auto& [argument, bytes] = unwritten_[i];
    ArgumentExtent& extent = extents_[argument];
    extent.writtenBytes = bytes->countWritten(begins_[i], extent.bytes);
  }
}

const MemoryRange& KnownMemory::around(uintptr_t address) const {
  if (address < lowestAddress || address >= highestAddress) return nothing;
  const auto next = std::ranges::upper_bound(ranges_, address, {}, &MemoryRange::begin);
  const bool isInside = next != ranges_.begin() && address - next[-1].begin <= next[-1].bytes;
  return isInside ? next[-1] : unknown;
}

}  // namespace weft
