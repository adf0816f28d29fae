#include "runtime/reports/publish.h"

#include <cstdio>
#include <set>

#include "compiler/instrument/source_copies.h"
#include "compiler/serialize.h"
#include "os/fork_delay.h"
#include "runtime/reports/report_text.h"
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

}  // namespace

bool publish(Report report, const ErrorSink& errors) {
  const bool fails = report.severity == Severity::error;
  if (!isFirstOfItsLike(report)) return fails;
  saveSources(report);
  const std::string text = textOf(report);
  std::fprintf(stderr, "weft: %s", text.c_str());
  const std::string& path = settings().checkLog;
  if (std::FILE* log = path.empty() ? nullptr : std::fopen(path.c_str(), "ae")) {
    std::fputs(text.c_str(), log);
    std::fclose(log);
  }
  if (errors.callback) errors.callback(text.c_str(), nullptr, 0, errors.userData);
  return fails;
}

}  // namespace weft
