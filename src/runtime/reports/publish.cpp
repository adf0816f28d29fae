#include "runtime/reports/publish.h"

#include <cstdio>
#include <filesystem>
#include <set>

#include "compiler/instrument/source_copies.h"
#include "os/files.h"
#include "os/fork_delay.h"
#include "runtime/reports/check_record.h"
#include "runtime/reports/report_text.h"
#include "runtime/reports/suppressions.h"
#include "support/settings.h"
#include "support/standard_streams.h"

namespace weft {
namespace {

bool isFirstOfItsLike(const Report& report, bool isSuppressed) {
  static BriefMutex mutex;
  static std::set<std::string> sent;
  const std::scoped_lock lock(mutex);
  return sent.insert(identityOf(report, isSuppressed)).second;
}

void saveSources(Report& report) {
  std::set<std::string> files;
  for (const SourcePosition& position : report.chain) {
    if (position.fileText.empty() || !files.insert(position.file).second) continue;
    if (const SourceCopy copy = sourceCopyOf(position.file, position.fileText); copy.write())
      report.details.push_back(fmt::format("{} is saved as {}", position.file, copy.path()));
  }
}

void send(const Report& report, const ErrorSink& errors) {
  const std::string text = textOf(report);
  writeTo(StandardStream::errors, "weft: " + text);
  const std::string& path = settings().reports.log;
  if (std::FILE* log = path.empty() ? nullptr : openFile(path, "a")) {
    std::fputs(text.c_str(), log);
    std::fclose(log);
  }
  if (errors.callback) errors.callback(text.c_str(), nullptr, 0, errors.userData);
}

}  // namespace

bool publish(Report report, const ErrorSink& errors, void (*stop)()) {
  if (!report.kernel.empty() && !isKernelSelected(report.kernel)) return false;
  const bool isSuppressed = weft::isSuppressed(report);
  if (isFirstOfItsLike(report, isSuppressed)) {
    if (!isSuppressed) saveSources(report);
    std::error_code gone;
    appendRecord({.report = report,
                  .isSuppressed = isSuppressed,
                  .folder = std::filesystem::current_path(gone).string()});
    if (!isSuppressed) send(report, errors);
    if (!isSuppressed && isDebugged()) stop();
  }
  return settings().reports.stops && !isSuppressed && report.severity == Severity::error;
}

void noteCheckedLaunch(const std::string& kernel) {
  if (isKernelSelected(kernel)) appendRecord({.launchedKernel = kernel});
}

}  // namespace weft
