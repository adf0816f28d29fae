#include "tools/command/subcommands.h"
#include "tools/command/user_program.h"

namespace weft {

const Subcommand runCommand = {
    .name = "run",
    .operands = "[--] PROGRAM [ARGUMENT...]",
    .summary = "Runs a program with Weft as its only OpenCL platform",
    .details = "Weft need not be registered. The exit code is the program's.",
    .options = {asOption},
    .runsProgram = true,
    .run = [](const Arguments& arguments) -> int { becomeProgram(arguments); },
};

}  // namespace weft
