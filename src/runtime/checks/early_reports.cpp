#include "runtime/checks/early_reports.h"

#include <condition_variable>

#include "compiler/instrument/debug_stop.h"
#include "os/process.h"
#include "os/signal_block.h"
#include "runtime/host_checks/host_report.h"

namespace weft {

void EarlyReports::noteFinding() noexcept {
  withoutFailing([&] {
    const std::scoped_lock lock(mutex_);
    if (timer_.joinable()) return;
    if (isDebugged()) return send_(isForDebugger_ ? requestStop : stopInDebugger);
    const ScopedSignalBlock block;
    timer_ = std::jthread([this](const std::stop_token& end) {
      std::mutex own;
      std::unique_lock held(own);
      std::condition_variable_any sleep;
      while (
          !sleep.wait_for(held, end, std::chrono::seconds(1), [&] { return end.stop_requested(); }))
        withoutFailing([&] { send_(stopInDebugger); });
    });
  });
}

}  // namespace weft
