// One fault of a kernel, and its words.
#pragma once

#include "runtime/reports/report.h"
#include "support/check_abi.h"

namespace weft {

struct Finding {
  Fault kind;
  const CheckSite* site;
  uint64_t item;  // As a CheckVisit gives it.
  CheckedAccess access{};
  // The other access of a race, the use of an uninitialised value, or where others of the group
  // are.
  const CheckSite* otherSite = nullptr;
  uint64_t otherItem = 0;
  // For what the whole group has to do.
  size_t arrivals = 0;
  size_t groupSize = 0;
  FaultValues values{};
};

struct FindingWords {
  ReportKind kind;
  std::string message;
  std::string detail{};
  std::string note{};  // For the other site, with "{}" in place of its work-item.
  Severity severity = Severity::error;
};

FindingWords wordsFor(const Finding& finding);

}  // namespace weft
