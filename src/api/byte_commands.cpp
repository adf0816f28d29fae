#include "api/byte_commands.h"

#include <bit>
#include <cstring>

#include "exec/transfer.h"
#include "support/error.h"

namespace weft {

Place checkedPlace(const Queue& queue, const char* argument, const void* pointer, size_t size) {
  require(pointer != nullptr, CL_INVALID_VALUE, "{} is NULL", argument);
  const std::span<const std::byte> allocation = queue.context().svm().find(pointer);
  if (allocation.empty()) return pointer;
  const size_t offset = static_cast<const std::byte*>(pointer) - allocation.data();
  require(size <= allocation.size() - offset, CL_INVALID_VALUE,
          "{} bytes at offset {} do not fit in a shared allocation of {}", size, offset,
          allocation.size());
  return pointer;
}

void checkApart(const Place& target, const Place& source, size_t size) {
  const auto [first, second] = std::minmax(target.start, source.start);
  const size_t distance = reinterpret_cast<uintptr_t>(second) - reinterpret_cast<uintptr_t>(first);
  require(distance >= size, CL_MEM_COPY_OVERLAP,
          "size is {}, but the source and the destination are only {} bytes apart", size, distance);
}

Ref<Command> makeCopy(Queue& queue, cl_command_type type, Place target, Place source, size_t size) {
  return makeTransfer(queue, type, size,
                      [&queue, target = std::move(target), source = std::move(source), size] {
                        copyBytes(queue.device().executor(), target.start, source.start, size);
                      });
}

Ref<Command> makeRectCopy(Queue& queue, cl_command_type type, const Rect& target,
                          const Rect& source, const Size3& region) {
  return makeCommand(queue, type, [&queue, target, source, region] {
    copyRect(queue.device().executor(), {target.place.start, target.rowPitch, target.slicePitch},
             {source.place.start, source.rowPitch, source.slicePitch}, region);
  });
}

Ref<Command> makeFill(Queue& queue, cl_command_type type, Place target, size_t size,
                      const void* pattern, size_t patternSize, const char* positionName,
                      size_t position) {
  std::array<std::byte, limits::alignment> copy{};
  require(pattern != nullptr, CL_INVALID_VALUE, "pattern is NULL");
  require(std::has_single_bit(patternSize) && patternSize <= copy.size(), CL_INVALID_VALUE,
          "pattern_size is {}, not a power of two up to {}", patternSize, copy.size());
  require(position % patternSize == 0, CL_INVALID_VALUE, "{} is not a multiple of pattern_size {}",
          positionName, patternSize);
  require(size % patternSize == 0, CL_INVALID_VALUE, "size {} is not a multiple of pattern_size {}",
          size, patternSize);
  std::memcpy(copy.data(), pattern, patternSize);
  return makeTransfer(
      queue, type, size, [&queue, target = std::move(target), size, copy, patternSize] {
        fillBytes(queue.device().executor(), target.start, size, {copy.data(), patternSize});
      });
}

}  // namespace weft
