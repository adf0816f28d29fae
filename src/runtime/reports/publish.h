// The one way out for whatever checked mode finds.
#pragma once

#include "os/process.h"
#include "runtime/objects/error_sink.h"
#include "runtime/reports/report.h"

namespace weft {

// Sends the report to stderr, to the context's callback and to the logs, unless it is suppressed or
// this process has sent the same before. Any thread may call it, also in the middle of a launch.
// Under a debugger, it then calls `stop`. Returns whether the command that had the fault is to
// fail.
bool publish(Report report, const ErrorSink& errors, void (*stop)() = stopInDebugger);

// For the summary of `weft check`.
void noteCheckedLaunch(const std::string& kernel);

}  // namespace weft
