// What the driver tells `weft check`, through the file of WEFT_CHECK_RECORDS.
#pragma once

#include <optional>

#include "runtime/reports/report.h"

namespace weft {

// Of a launch, or else of a finding.
struct CheckRecord {
  std::string launchedKernel;
  std::optional<Report> report;
  bool isSuppressed = false;
  std::string folder;  // The process's current one, from which it opened its headers.
};

// Findings that have the same count as one.
std::string identityOf(const Report& report, bool isSuppressed);

// Each record is written at once, so that a crash loses nothing.
void appendRecord(const CheckRecord& record);
std::vector<CheckRecord> readRecords(std::string_view bytes);

}  // namespace weft
