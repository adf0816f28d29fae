// Names generated code for perf, which looks up addresses that no file backs in /tmp/perf-PID.map.
#pragma once

#include "compiler/target/loaded_object.h"

namespace weft {

// A map cannot say that an address has changed hands, so `code` stays mapped from now on.
void addToPerfMap(std::string kernel, LoadedObject& code);

}  // namespace weft
