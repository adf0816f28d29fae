// The rules for copies and fills of plain bytes, which buffers and shared memory have in common.
#pragma once

#include "runtime/commands/transfer_commands.h"

namespace weft {

// Fails with CL_INVALID_VALUE if `pointer` is null, or if `size` bytes from there leave one of the
// context's allocations. The extent of the application's own memory is unknown.
Place checkedPlace(const Queue& queue, const char* argument, const void* pointer, size_t size);

// Fails with CL_MEM_COPY_OVERLAP.
void checkApart(const Place& target, const Place& source, size_t size);

// Checks the pattern, and that `position` and `size` are multiples of it.
Ref<Command> checkedFill(Queue& queue, cl_command_type type, Place target, size_t size,
                         const void* pattern, size_t patternSize, const char* positionName,
                         size_t position);

// The commands of shared virtual memory and unified memory. `argument` names the pointer.
Ref<Command> checkedPointerCopy(Queue& queue, cl_command_type type, void* targetPointer,
                                const void* sourcePointer, size_t size);
Ref<Command> checkedPointerFill(Queue& queue, cl_command_type type, const char* argument,
                                void* pointer, const void* pattern, size_t patternSize,
                                size_t size);

}  // namespace weft
