#include "runtime/host_checks/failed_calls.h"

#include <cctype>

#include "runtime/host_checks/host_report.h"
#include "runtime/reports/publish.h"
#include "support/error_names.h"

namespace weft {
namespace {

bool has(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

bool isProbe(std::string_view call, cl_int code, std::string_view cause) {
  if (call.starts_with("clGet") || call.starts_with("clIcd"))
    return code != CL_PROFILING_INFO_NOT_AVAILABLE && !has(cause, "param_value_size");
  // A program that keeps binaries has no other way to ask whether one still serves.
  return code == CL_DEVICE_NOT_FOUND || code == CL_INVALID_BINARY;
}

void report(cl_int code, std::string_view cause) {
  // That only passes on what happened to a command.
  if (code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) return;
  const CallSite site = HostCall::current();
  const bool isStale = has(cause, "been released") || has(cause, "already freed");
  if (!isStale && isProbe(site.function, code, cause)) return;
  Report report = reportOn(site, isStale ? ReportKind::useAfterRelease : ReportKind::failedCall,
                           fmt::format("the call failed with {}", errorName(code)));
  report.details.emplace(report.details.begin(), cause);
  // A loop may fail with other sizes and addresses each time.
  std::ranges::remove_copy_if(cause, std::back_inserter(report.subject),
                              [](unsigned char c) { return std::isxdigit(c); });
  // The context's callback has heard of it.
  publish(std::move(report), {});
}

}  // namespace

void checkFailedCall(const char* call, cl_int code) noexcept {
  const HostCall scope(call);
  withoutFailing([&] {
    try {
      throw;
    } catch (const std::exception& error) {
      report(code, error.what());
    }
  });
}

}  // namespace weft
