// The work of `weft compile`.
#pragma once

#include "support/cpu_level.h"
#include "tools/cli/command_line.h"

namespace weft {

namespace compile_options {
constexpr Option output = {"-o", "FILE", "Where to write; - is stdout"};
constexpr Option emit = {"--emit", "FORM", "binary (the default), ir or asm"};
constexpr Option explained = {"--explain", "",
                              "Say by source line what is vectorised, and why not"};
constexpr Option buildOptions = {"--options", "TEXT", "Build options, as for clBuildProgram"};
constexpr Option kernelWanted = {"--kernel", "NAME", "Only this kernel"};
constexpr Option global = {"--global", "X[xY[xZ]]", "The launch's global size (default: 1048576)"};
constexpr Option local = {"--local", "X[xY[xZ]]", "Its local size (default: the driver's choice)"};
constexpr Option cpu = {
    "--cpu", "LEVEL",
    isAArch64 ? levelChoices : "sse4.2, avx2 or avx512 (default: this processor's)"};
}  // namespace compile_options

// Returns the exit code.
int compileFile(const Arguments& arguments);

}  // namespace weft
