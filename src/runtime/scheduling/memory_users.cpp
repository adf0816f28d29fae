#include "runtime/scheduling/memory_users.h"

#include "runtime/commands/command.h"

namespace weft {

void MemoryUsers::add(Command& command) {
  std::set<Entry> added;
  command.memoryUse().forEach(
      [&](cl_uint type, const void* address) { added.emplace(type, address, &command); });
  entries_.merge(added);
}

void MemoryUsers::remove(Command& command) noexcept {
  command.memoryUse().forEach(
      [&](cl_uint type, const void* address) { entries_.erase({type, address, &command}); });
}

std::vector<Ref<Command>> MemoryUsers::of(const SvmAllocation& allocation) const {
  std::vector<Ref<Command>> commands;
  const auto collect = [&](const Entry& first, const Entry& end) {
    for (auto entry = entries_.lower_bound(first); entry != entries_.end() && *entry < end; ++entry)
      commands.emplace_back(*std::get<Command*>(*entry));
  };
  // The end counts too, since a kernel may count back from it. The allocation has a byte there.
  const std::byte* start = allocation.bytes.data();
  collect({0, start, nullptr}, {0, start + allocation.bytes.size() + 1, nullptr});
  if (const cl_uint type = allocation.unifiedType)
    collect({type, nullptr, nullptr}, {type + 1, nullptr, nullptr});
  return commands;
}

}  // namespace weft
