// Copies and fills of plain bytes, which buffers, images and shared virtual memory have in common.
#pragma once

#include "runtime/command.h"
#include "runtime/memory.h"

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

// Fails with CL_INVALID_VALUE if `pointer` is null, or if `size` bytes from there leave one of the
// context's allocations. The extent of the application's own memory is unknown.
Place checkedPlace(const Queue& queue, const char* argument, const void* pointer, size_t size);

// Fails with CL_MEM_COPY_OVERLAP.
void checkApart(const Place& target, const Place& source, size_t size);

Ref<Command> makeCopy(Queue& queue, cl_command_type type, Place target, Place source, size_t size);
// The region counts bytes along x.
Ref<Command> makeRectCopy(Queue& queue, cl_command_type type, const Rect& target,
                          const Rect& source, const Size3& region);

// Checks the pattern, and that `position` and `size` are multiples of it, and takes a copy of it.
Ref<Command> makeFill(Queue& queue, cl_command_type type, Place target, size_t size,
                      const void* pattern, size_t patternSize, const char* positionName,
                      size_t position);

}  // namespace weft
