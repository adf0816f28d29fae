// Workers borrowed from TBB, which the application may be using too.
#pragma once

#include <atomic>
#include <functional>

namespace weft {

class TbbWorkers {
 public:
  // At most `limit` run at once. TBB is not touched until the first is asked for.
  explicit TbbWorkers(unsigned limit);
  ~TbbWorkers();

  // Has a worker run `task`. False if the application holds TBB to fewer threads, or is exiting.
  bool tryStart(std::function<void()> task);

 private:
  class Arena;

  Arena& arena();

  unsigned limit_;
  std::atomic<Arena*> arena_ = nullptr;
};

}  // namespace weft
