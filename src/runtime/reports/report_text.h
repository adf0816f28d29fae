// A report in the form of a compiler's diagnostic.
#pragma once

#include "runtime/reports/report.h"

namespace weft {

// The first line, without its line break.
std::string headlineOf(const Report& report);
std::string textOf(const Report& report);

}  // namespace weft
