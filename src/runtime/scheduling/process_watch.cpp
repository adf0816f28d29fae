#include "runtime/scheduling/process_watch.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "os/mutex.h"
#include "os/process.h"
#include "runtime/scheduling/scheduler.h"
#include "support/system.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

// None of these has a destructor to run at exit.
constinit Mutex watchesMutex;
constinit Chain<ProcessWatch> watches;
constinit std::atomic<bool> exiting = false;
alignas(64) constinit std::atomic<unsigned> taskCount = 0;
thread_local unsigned ownTaskCount = 0;

// A kernel that never ends must not hold up the exit for ever.
void awaitTasks() {
  if (exiting.exchange(true)) return;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (taskCount > ownTaskCount && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(100us);
}

// A static that is built after the handler below was registered is destroyed before it runs. The
// main thread's own variables are destroyed first of all, and only by exit.
void watchForExit() {
  struct Sentinel {
    ~Sentinel() { awaitTasks(); }
  };
  [[maybe_unused]] static const bool isRegistered = callBeforeExit(awaitTasks);
  if (isMainThread()) {
    thread_local const Sentinel sentinel;
  }
}

}  // namespace

const bool ProcessWatch::watchesForks = callAtFork(beforeFork, afterFork, afterForkInChild);

ProcessWatch::Task::Task() {
  ++taskCount;
  ++ownTaskCount;
}

ProcessWatch::Task::~Task() {
  --ownTaskCount;
  --taskCount;
}

ProcessWatch::ProcessWatch(Scheduler& scheduler) : scheduler_(scheduler) {
  watchForExit();
  const std::scoped_lock lock(watchesMutex);
  watches.append(*this, link_);
}

ProcessWatch::~ProcessWatch() {
  const std::scoped_lock lock(watchesMutex);
  watches.remove(link_);
}

bool ProcessWatch::isExiting() { return exiting || (isWindows && hasLostThreadsToExit()); }

void ProcessWatch::beforeFork() {
  watchesMutex.lock();
  for (ProcessWatch& watch : watches) watch.scheduler_.mutex_.lock();
}

void ProcessWatch::afterFork() {
  for (ProcessWatch& watch : watches) watch.scheduler_.mutex_.unlock();
  watchesMutex.unlock();
}

void ProcessWatch::afterForkInChild() {
  taskCount = ownTaskCount;
  for (ProcessWatch& watch : watches) watch.scheduler_.recoverFromFork();
  afterFork();
}

}  // namespace weft
