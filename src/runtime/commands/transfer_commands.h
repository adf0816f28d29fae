// The commands that copy and fill plain bytes, for buffers, images and shared virtual memory.
#pragma once

#include "runtime/commands/command.h"
#include "runtime/memory/memory.h"

namespace weft {

// An address, and the memory object that has to stay alive for it, if there is one.
struct Place {
  Place(const void* pointer) : start(static_cast<std::byte*>(const_cast<void*>(pointer))) {}
  Place(Memory& memory, size_t offset) : start(memory.data() + offset), owner(memory) {}

  std::byte* start;
  Ref<Memory> owner;
};

// One side of a rectangular copy, with every pitch filled in.
struct Rect {
  Footprint footprint(const Size3& region) const {
    return {{place.start, rowPitch, slicePitch}, region};
  }

  Place place;
  size_t rowPitch;
  size_t slicePitch;
};

Ref<Command> makeCopy(Queue& queue, cl_command_type type, Place target, Place source, size_t size);
// The region counts bytes along x.
Ref<Command> makeRectCopy(Queue& queue, cl_command_type type, const Rect& target,
                          const Rect& source, const Size3& region);
// Takes a copy of the pattern, which has at most limits::alignment bytes.
Ref<Command> makeFill(Queue& queue, cl_command_type type, Place target, size_t size,
                      std::span<const std::byte> pattern);

}  // namespace weft
