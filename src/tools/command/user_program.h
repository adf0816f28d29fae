// Runs the user's program with Weft as its only OpenCL platform.
#pragma once

#include "tools/cli/command_line.h"

namespace weft {

// Every subcommand that runs a program takes it.
inline constexpr Option asOption = {"--as", "TYPE", "Make the device answer as a gpu, or as a cpu"};

// Both stop with exitBadUsage, exitCannotRun or exitNotFound. The second returns the program's exit
// code, or exitBySignal plus the signal that ended it.
[[noreturn]] void becomeProgram(const Arguments& arguments);
int runProgram(const Arguments& arguments);

}  // namespace weft
