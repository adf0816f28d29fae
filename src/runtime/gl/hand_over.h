// The commands that acquire and release GL objects.
#pragma once

#include "runtime/commands/command.h"

namespace weft::gl {

// `type` says which of the two. Each of the objects was created from a GL object.
Ref<Command> makeHandOver(Queue& queue, cl_command_type type, std::vector<Ref<Memory>> objects);

}  // namespace weft::gl
