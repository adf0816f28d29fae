#include "runtime/commands/transfer_commands.h"

#include "compiler/instrument/profile_log.h"
#include "exec/transfer.h"
#include "runtime/host_checks/operands.h"
#include "support/sizes.h"

namespace weft {
namespace {

// As a profile lists it.
const char* kindOfCopy(cl_command_type type) {
  switch (type) {
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT:
    case CL_COMMAND_READ_IMAGE: return "read";
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_WRITE_BUFFER_RECT:
    case CL_COMMAND_WRITE_IMAGE: return "write";
    default: return "copy";
  }
}

}  // namespace

Ref<Command> makeCopy(Queue& queue, cl_command_type type, Place target, Place source, size_t size) {
  const std::array used = {std::pair(target.start, target.owner.get()),
                           std::pair(source.start, source.owner.get())};
  Ref<Command> command =
      makeTransfer(queue, type, size,
                   [&queue, type, target = std::move(target), source = std::move(source), size] {
                     const auto span = profileTransfer(kindOfCopy(type), size);
                     copyBytes(queue.device().executor(), target.start, source.start, size);
                   });
  for (const auto& [start, owner] : used) command->noteUseOf(start, owner);
  if (checksHost()) [[unlikely]] {
    const auto& [to, from] = used;
    noteSource(*command, Footprint::ofRange(from.first, size), from.second);
    noteTarget(*command, Footprint::ofRange(to.first, size), to.second);
  }
  return command;
}

Ref<Command> makeRectCopy(Queue& queue, cl_command_type type, const Rect& target,
                          const Rect& source, const Size3& region) {
  Ref<Command> command = makeCommand(queue, type, [&queue, type, target, source, region] {
    const auto span = profileTransfer(kindOfCopy(type), volume(region));
    copyRect(queue.device().executor(), {target.place.start, target.rowPitch, target.slicePitch},
             {source.place.start, source.rowPitch, source.slicePitch}, region);
  });
  command->noteUseOf(target.place.start, target.place.owner.get());
  command->noteUseOf(source.place.start, source.place.owner.get());
  if (checksHost()) [[unlikely]] {
    noteSource(*command, source.footprint(region), source.place.owner.get());
    noteTarget(*command, target.footprint(region), target.place.owner.get());
  }
  return command;
}

Ref<Command> makeFill(Queue& queue, cl_command_type type, Place target, size_t size,
                      std::span<const std::byte> pattern) {
  std::array<std::byte, limits::alignment> copy{};
  std::ranges::copy(pattern, copy.begin());
  std::byte* start = target.start;
  const Memory* owner = target.owner.get();
  Ref<Command> command = makeTransfer(
      queue, type, size, [&queue, target = std::move(target), size, copy, used = pattern.size()] {
        const auto span = profileTransfer("fill", size);
        fillBytes(queue.device().executor(), target.start, size, {copy.data(), used});
      });
  command->noteUseOf(start, owner);
  if (checksHost()) [[unlikely]]
    noteTarget(*command, Footprint::ofRange(start, size), owner);
  return command;
}

}  // namespace weft
