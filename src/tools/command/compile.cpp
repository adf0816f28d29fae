#include "tools/services/compile.h"

#include "tools/command/driver.h"
#include "tools/command/subcommands.h"

namespace weft {

using namespace compile_options;

const Subcommand compileCommand = {
    .name = "compile",
    .operands = "FILE",
    .summary = "Compiles OpenCL C or SPIR-V, or explains how it is vectorised",
    .details =
        "A binary goes to the file's name with .bin, in the current folder, and text to stdout.\n"
        "The exit code is 1 if the file does not compile.",
    .options = {output, emit, explained, buildOptions, kernelWanted, global, local, cpu},
    .mostOperands = 1,
    .run = [](const Arguments& arguments) { return driverServices().compileFile(arguments); },
};

}  // namespace weft
