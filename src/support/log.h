// What WEFT_LOG prints to stderr.
#pragma once

#include "support/settings.h"

namespace weft {

inline bool isLogged(LogLevel level) { return settings().log >= level; }

// Prints a line if that level is logged. A sentence that recurs is printed again, with its count,
// only the 10th, 100th and 1000th time, and so on. Needs no lock and no heap memory.
void logLine(LogLevel level, const char* sentence) noexcept;

}  // namespace weft
