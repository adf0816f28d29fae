// The commands that acquire and release the objects of a graphics API.
#pragma once

#include "runtime/commands/command.h"
#include "runtime/sharing/implicit_sync.h"

namespace weft::sharing {

bool isAcquire(cl_command_type type);
bool isRelease(cl_command_type type);

// `type` says which of the two. Each of the objects has an original.
Ref<Command> makeHandOver(Queue& queue, cl_command_type type, std::vector<Ref<Memory>> objects);

// For such a command that has yet to be enqueued, and an API whose lock the caller may hold. Waits
// for all that the command would wait for, and then makes its copies on this thread. False if the
// context has stalled first.
bool copyInAdvance(Command& handOver, std::span<const cl_event> waitList, const ImplicitSync& sync);

}  // namespace weft::sharing
