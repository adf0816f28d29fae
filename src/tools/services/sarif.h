// Findings in the Static Analysis Results Interchange Format 2.1.0, which CI services display.
#pragma once

#include "runtime/reports/check_record.h"

namespace weft {

// Each record has a report.
std::string sarifOf(std::span<const CheckRecord> findings, bool hasCheckedAnything);

}  // namespace weft
