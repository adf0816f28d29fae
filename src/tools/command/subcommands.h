// Each is defined in the file of its name.
#pragma once

#include "tools/cli/command_line.h"

namespace weft {

extern const Subcommand runCommand;
extern const Subcommand checkCommand;
extern const Subcommand profileCommand;
extern const Subcommand tuneCommand;
extern const Subcommand compileCommand;
extern const Subcommand doctorCommand;
extern const Subcommand cacheCommand;
extern const Subcommand settingsCommand;

}  // namespace weft
