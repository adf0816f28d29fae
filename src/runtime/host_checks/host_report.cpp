#include "runtime/host_checks/host_report.h"

#include "os/caller.h"

namespace weft {

Report reportOn(const CallSite& site, ReportKind kind, std::string message, std::string kernel) {
  Report report = {.kind = kind,
                   .kernel = std::move(kernel),
                   .call = site.function,
                   .message = std::move(message),
                   .subject = describeCode(site.caller)};
  if (!report.subject.empty()) report.details.push_back("called from " + report.subject);
  return report;
}

std::string describe(const CallSite& site) {
  const std::string caller = describeCode(site.caller);
  return caller.empty() ? site.function : fmt::format("{}, called from {}", site.function, caller);
}

}  // namespace weft
