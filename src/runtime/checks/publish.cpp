#include "runtime/checks/publish.h"

#include <cstdio>
#include <set>

#include "os/fork_delay.h"
#include "support/settings.h"

namespace weft {

void publishOnce(const Report& report, const ErrorSink& errors) {
  static BriefMutex mutex;
  static std::set<std::string> sent;
  if (const std::scoped_lock lock(mutex); !sent.insert(report.identity).second) return;

  std::fprintf(stderr, "weft: %s", report.text.c_str());
  const std::string& path = settings().checkLog;
  if (std::FILE* log = path.empty() ? nullptr : std::fopen(path.c_str(), "ae")) {
    std::fputs(report.text.c_str(), log);
    std::fclose(log);
  }
  if (errors.callback) errors.callback(report.text.c_str(), nullptr, 0, errors.userData);
}

}  // namespace weft
