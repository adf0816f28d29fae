// Runs the user's program with Weft as its only OpenCL platform.
#pragma once

#include <string>
#include <vector>

namespace weft {

// Both stop with exitBadUsage, exitCannotRun or exitNotFound. The second returns the program's exit
// code, or exitBySignal plus the signal that ended it.
[[noreturn]] void becomeProgram(std::vector<std::string> words);
int runProgram(std::vector<std::string> words);

}  // namespace weft
