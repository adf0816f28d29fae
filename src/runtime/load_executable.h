// Readies a linked program for launches.
#pragma once

#include "compiler/executable.h"

namespace weft {

// Also runs the constructors of the program's variables, if it has any.
std::shared_ptr<Executable> loadExecutable(std::shared_ptr<const PortableProgram> program);

}  // namespace weft
