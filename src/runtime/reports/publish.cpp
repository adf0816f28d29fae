#include "runtime/reports/publish.h"

#include <cstdio>
#include <set>

#include "compiler/instrument/source_copies.h"
#include "compiler/serialize.h"
#include "os/fork_delay.h"
#include "runtime/reports/check_record.h"
#include "runtime/reports/report_text.h"
#include "runtime/reports/suppressions.h"
#include "support/settings.h"

namespace weft {
namespace {

bool isFirstOfItsLike(const Report& report) {
  std::string identity =
      serialize(report.kind, report.kernel, report.call, report.message, report.subject);
  for (const SourcePosition& position : report.chain)
    identity += serialize(position.file, position.line, position.column, position.lineText);
  static BriefMutex mutex;
  static std::set<std::string> sent;
  const std::scoped_lock lock(mutex);
  return sent.insert(std::move(identity)).second;
}

void saveSources(Report& report) {
  std::set<std::string> files;
  for (const SourcePosition& position : report.chain) {
    if (position.fileText.empty() || !files.insert(position.file).second) continue;
    if (const SourceCopy copy = sourceCopyOf(position.file, position.fileText); copy.write())
      report.details.push_back(fmt::format("{} is saved as {}", position.file, copy.path()));
  }
}

Suppressions readSuppressions() try {
  const std::string& path = settings().reports.suppressions;
  return path.empty() ? Suppressions() : Suppressions(path);
} catch (const Error& error) {
  std::fprintf(stderr, "weft: WEFT_CHECK_SUPPRESS is ignored; %s\n", error.what());
  return {};
}

void send(const Report& report, const ErrorSink& errors) {
  const std::string text = textOf(report);
  std::fprintf(stderr, "weft: %s", text.c_str());
  const std::string& path = settings().reports.log;
  if (std::FILE* log = path.empty() ? nullptr : std::fopen(path.c_str(), "ae")) {
    std::fputs(text.c_str(), log);
    std::fclose(log);
  }
  if (errors.callback) errors.callback(text.c_str(), nullptr, 0, errors.userData);
}

}  // namespace

bool publish(Report report, const ErrorSink& errors, void (*stop)()) {
  if (!report.kernel.empty() && !isKernelSelected(report.kernel)) return false;
  static const Suppressions suppressions = readSuppressions();
  const bool isSuppressed = suppressions.cover(report);
  if (isFirstOfItsLike(report)) {
    if (!isSuppressed) saveSources(report);
    appendRecord({.report = report, .isSuppressed = isSuppressed});
    if (!isSuppressed) send(report, errors);
    if (!isSuppressed && isDebugged()) stop();
  }
  return settings().reports.stops && !isSuppressed && report.severity == Severity::error;
}

void noteCheckedLaunch(const std::string& kernel) {
  if (isKernelSelected(kernel)) appendRecord({.launchedKernel = kernel});
}

}  // namespace weft
