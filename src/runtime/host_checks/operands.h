// Notes the memory that a command is given, before it is enqueued. Only for use if checksHost().
#pragma once

#include "runtime/commands/command.h"
#include "runtime/host_checks/command_order.h"

namespace weft {

class Kernel;

// Makes it if the command has none.
const OrderedCommand::Pointer& traceOf(Command& command);

// `owner` is null for memory that was given by a pointer.
void noteSource(Command& command, const Footprint& area, const Memory* owner);
void noteTarget(Command& command, const Footprint& area, const Memory* owner);
void noteArguments(Command& command, const Kernel& kernel);

bool isCoarseGrained(const SvmAllocation& allocation);

}  // namespace weft
