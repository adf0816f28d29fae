// The commands that acquire and release the objects of a graphics API.
#pragma once

#include "runtime/commands/command.h"

namespace weft::sharing {

bool isAcquire(cl_command_type type);
bool isRelease(cl_command_type type);

// `type` says which of the two. Each of the objects has an original.
Ref<Command> makeHandOver(Queue& queue, cl_command_type type, std::vector<Ref<Memory>> objects);

}  // namespace weft::sharing
