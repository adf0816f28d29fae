#include "runtime/host_checks/unmapped_writes.h"

#include <utility>

#include "exec/unwritten_bytes.h"

namespace weft {

// It is taken twice for each command, and most commands have buffers.
Digest UnmappedWrites::Watched::digestNow() const {
  const size_t mostBytes = kind == Kind::svm ? 1 << 20 : 1 << 16;
  return digestOf({reinterpret_cast<char*>(bytes.data()), std::min(bytes.size(), mostBytes)});
}

bool UnmappedWrites::makeRoomFor(std::span<std::byte> bytes) {
  bool isFree = true;
  for (auto next = all_.lower_bound(bytes.data() + bytes.size()); next != all_.begin();) {
    const Watched& other = (--next)->second;
    if (other.bytes.data() + other.bytes.size() <= bytes.data()) break;
    isFree = false;
    if (other.kind == Kind::buffer) next = all_.erase(next);
  }
  return isFree;
}

void UnmappedWrites::addSvm(std::span<std::byte> allocation) {
  if (hasGivenUp_) return;
  makeRoomFor(allocation);
  Watched& watched = all_[allocation.data()] = {allocation, Kind::svm};
  watched.digest = watched.digestNow();
}

void UnmappedWrites::addBuffer(std::span<std::byte> bytes, cl_mem_flags flags) {
  if (!hasGivenUp_ && makeRoomFor(bytes))
    all_[bytes.data()] = {bytes, Kind::buffer, (flags & CL_MEM_USE_HOST_PTR) != 0,
                          (flags & CL_MEM_WRITE_ONLY) != 0};
}

void UnmappedWrites::remove(const void* start, Kind kind) {
  const auto found = all_.find(start);
  if (found == all_.end() || found->second.kind != kind) return;
  all_.erase(found);
  if (kind == Kind::svm) UnwrittenBytes::forget(static_cast<const std::byte*>(start), 1);
}

void UnmappedWrites::giveUp() {
  hasGivenUp_ = true;
  while (!all_.empty()) remove(all_.begin()->first, all_.begin()->second.kind);
}

UnmappedWrites::Watched* UnmappedWrites::find(const CommandTrace& command, const Operand& operand) {
  const std::byte* start = operand.area.bytes.start;
  const auto next = all_.upper_bound(start);
  if (next == all_.begin()) return nullptr;
  Watched& watched = std::prev(next)->second;
  // The host's side of a transfer is no use of a buffer at the same address.
  const bool isOfHost = command.role == CommandTrace::Role::other && !operand.needsUnmapping;
  if (watched.kind == Kind::buffer && isOfHost) return nullptr;
  return start < watched.bytes.data() + watched.bytes.size() ? &watched : nullptr;
}

std::optional<UnmappedWrites::Kind> UnmappedWrites::beginUse(const CommandTrace& command,
                                                             const Operand& operand) {
  Watched* watched = find(command, operand);
  if (!watched) return std::nullopt;
  watched->isInHostsReach |= command.role == CommandTrace::Role::map;
  if (watched->users++ > 0) return std::nullopt;
  // A write or a mapping is how the host's changes get into a buffer.
  const bool isAtStake =
      watched->kind == Kind::svm || (operand.isArgument && !watched->isWriteOnly);
  const bool hasChanged = isAtStake && watched->digest && watched->digest != watched->digestNow();
  // A GPU would have nothing in it yet. So a kernel's reads are reported at their lines too.
  if (!std::exchange(watched->wasUsed, true) && hasChanged)
    UnwrittenBytes::track(watched->bytes.data(), watched->bytes.size());
  return hasChanged ? std::optional(watched->kind) : std::nullopt;
}

void UnmappedWrites::endUse(const CommandTrace& command, const Operand& operand) {
  Watched* watched = find(command, operand);
  if (!watched) return;
  // A command that fails may end without a beginning.
  if (watched->users > 0) --watched->users;
  if (watched->users > 0) return;
  if (watched->isInHostsReach) watched->digest = watched->digestNow();
  if (watched->kind == Kind::svm) UnwrittenBytes::forget(watched->bytes.data(), 1);
}

}  // namespace weft
