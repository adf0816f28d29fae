#include "api/byte_commands.h"

#include <bit>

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

Ref<Command> checkedFill(Queue& queue, cl_command_type type, Place target, size_t size,
                         const void* pattern, size_t patternSize, const char* positionName,
                         size_t position) {
  require(pattern != nullptr, CL_INVALID_VALUE, "pattern is NULL");
  require(std::has_single_bit(patternSize) && patternSize <= limits::alignment, CL_INVALID_VALUE,
          "pattern_size is {}, not a power of two up to {}", patternSize, limits::alignment);
  require(position % patternSize == 0, CL_INVALID_VALUE, "{} is not a multiple of pattern_size {}",
          positionName, patternSize);
  require(size % patternSize == 0, CL_INVALID_VALUE, "size {} is not a multiple of pattern_size {}",
          size, patternSize);
  return makeFill(queue, type, std::move(target), size,
                  {static_cast<const std::byte*>(pattern), patternSize});
}

Ref<Command> checkedPointerCopy(Queue& queue, cl_command_type type, void* targetPointer,
                                const void* sourcePointer, size_t size) {
  const Place target = checkedPlace(queue, "dst_ptr", targetPointer, size);
  const Place source = checkedPlace(queue, "src_ptr", sourcePointer, size);
  checkApart(target, source, size);
  return makeCopy(queue, type, target, source, size);
}

Ref<Command> checkedPointerFill(Queue& queue, cl_command_type type, const char* argument,
                                void* pointer, const void* pattern, size_t patternSize,
                                size_t size) {
  return checkedFill(queue, type, checkedPlace(queue, argument, pointer, size), size, pattern,
                     patternSize, argument, reinterpret_cast<uintptr_t>(pointer));
}

}  // namespace weft
