// The last step of every enqueue call: the wait list, the event and blocking.
#pragma once

#include "runtime/commands/command.h"
#include "runtime/memory/memory.h"

namespace weft {

// The three parameters that enqueue calls end with.
struct EventParameters {
  cl_uint waitCount;
  const cl_event* waitList;
  cl_event* event;
};

// `type` is that of the command that is to wait.
std::span<const cl_event> checkedWaitList(const Context& context, cl_command_type type,
                                          const EventParameters& events);

// Checks the wait list and puts the command on its queue. If `blocking`, waits for it, and fails if
// it does.
void submit(const Ref<Command>& command, const EventParameters& events, bool blocking = false);

// Submits a map command for `area`, which lies in `memory`, and records the mapping.
// Returns the area's start.
void* submitMap(Queue& queue, cl_command_type type, Memory& memory, const Footprint& area,
                cl_map_flags flags, const EventParameters& events, bool blocking);

}  // namespace weft
