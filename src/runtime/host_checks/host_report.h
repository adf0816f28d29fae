// Starts a report that blames a call of the host.
#pragma once

#include "runtime/host_checks/host_call.h"
#include "runtime/reports/report.h"

namespace weft {

// The same fault at another place in the application is another report.
Report reportOn(const CallSite& site, ReportKind kind, std::string message,
                std::string kernel = {});

// As "clFinish, called from ./program+0x1234".
std::string describe(const CallSite& site);

// For a check in a place that cannot fail. Without memory, the check is left out.
template <class Check>
void withoutFailing(Check check) noexcept {
  try {
    check();
  } catch (...) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace weft
