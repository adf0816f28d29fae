#include "exec/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "exec/spin.h"
#include "exec/try_decrement.h"
#include "os/affinity.h"
#include "os/cpu_topology.h"
#include "os/thread.h"
#include "support/error.h"

namespace weft {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Several times what it costs to sleep and be woken.
constexpr auto spinTime = 200us;
// Longer than from an enqueue to the wait that follows it.
constexpr auto taskDelay = 3us;
// Each worker that wakes wakes so many more, so that no thread has to wake hundreds.
constexpr unsigned wakeUpsAtOnce = 4;
// Every spinning worker watches each of them.
constexpr unsigned mostLoops = 8;
// So many kernels that wait for each other, or for the host, can run beyond one for each CPU.
constexpr unsigned spareWorkers = 64;

// The pool among whose active threads this one is counted.
thread_local const ThreadPool* currentPool = nullptr;
// What this thread is doing for that pool. Between tasks, it is counted among the free workers.
enum class Role { caller, betweenTasks, inTask };
thread_local Role currentRole = Role::caller;

}  // namespace

// Counts the calling thread among the pool's, and keeps it on the pool's CPUs.
class ThreadPool::ScopedEntry {
 public:
  explicit ScopedEntry(ThreadPool& pool) : pool_(pool), outer_(std::exchange(currentPool, &pool)) {
    if (!isNew()) return;
    if (!pool.pinnedCpus_.empty()) affinity_.emplace(pool.pinnedCpus_);
    ++pool_.active_;
  }
  ~ScopedEntry() {
    if (isNew()) --pool_.active_;
    currentPool = outer_;
  }

 private:
  bool isNew() const { return outer_ != &pool_; }

  ThreadPool& pool_;
  const ThreadPool* outer_;
  std::optional<ScopedAffinity> affinity_;
};

// Even one CPU gets a second worker, so that a task that blocks does not hold up the others.
ThreadPool::ThreadPool(unsigned concurrency, Cpus pinnedCpus)
    : concurrency_(concurrency),
      pinnedCpus_(std::move(pinnedCpus)),
      slotOfCpu_(std::ranges::max(cpus()) + 1),
      vacancies_(std::max(concurrency, 2U)),
      spares_(concurrency + spareWorkers),
      tbb_(concurrency - 1, [this] { runBorrowedWorker(); }, [this] { removeWorker(); }) {
  // Under a quota there are fewer slots than CPUs, and neighbours share one.
  for (size_t i = 0; i < cpus().size(); ++i)
    slotOfCpu_[cpus()[i]] = i * concurrency / cpus().size();
  while (loops_.size() < std::min(concurrency / 2, mostLoops)) loops_.emplace_back(concurrency);
}

const Cpus& ThreadPool::cpus() const {
  return pinnedCpus_.empty() ? cpuTopology().cpus : pinnedCpus_;
}

// Caches belong to CPUs, so a share does too. Two threads on one slot merely split its chunks.
unsigned ThreadPool::slot() const {
  const unsigned cpu = currentCpu();
  return cpu < slotOfCpu_.size() ? slotOfCpu_[cpu] : 0;
}

void ThreadPool::post(std::function<void()> task) {
  auto entry = std::make_unique<TaskList::Task>(TaskList::Task{std::move(task)});
  // It is counted first and added last, since it could not be taken back.
  ++waitingTasks_;
  if (addWorkerForTasks() == Outcome::refused && awakeOwnWorkers_ <= 0) {
    --waitingTasks_;
    fail(CL_OUT_OF_RESOURCES, "the system refused to start a thread");
  }
  tasks_.add(std::move(entry));
}

bool ThreadPool::hasCallingThread() const { return currentPool == this; }

void ThreadPool::stop() {
  ownWorkers_.stop();
  tbb_.stop();
}

bool ThreadPool::helpUntil(const void* client, FunctionRef<bool()> isDone) {
  // Moving onto a sub-device's CPUs would cost more than a short wait saves.
  if (!pinnedCpus_.empty() && !hasCallingThread()) return spinUntil(isDone, spinTime);
  const ScopedEntry entry(*this);
  Clock::time_point lastWork = Clock::now();
  // For another client's loop, it had better make room for a worker.
  bool isInTheWay = false;
  const auto mayGoOn = [&](const void* owner) {
    isInTheWay = owner != client;
    return !isInTheWay && !isDone();
  };
  for (Spin spin; !isDone(); spin.pause()) {
    if (joinLoop(mayGoOn))
      lastWork = Clock::now();
    else if (concurrency_ == 1 || isInTheWay || Clock::now() - lastWork > spinTime)
      return false;
  }
  return true;
}

void ThreadPool::forEachChunk(uint32_t count, SharedLoop::Body body) {
  const ScopedEntry entry(*this);
  // While other loops have the pool, this one makes headway alone.
  for (uint32_t next = 0; next < count; ++next) {
    if (SharedLoop* loop = count - next > 1 ? tryOpenLoop(next, count, body) : nullptr) {
      addWorkersForLoops();
      // Asking again replaces a helper that has left, or this thread once it only waits.
      return loop->finish(slot(), [&] { addWorkersForLoops(); });
    }
    body.run(next);
  }
}

void ThreadPool::runBlocking(FunctionRef<void()> work) {
  if (currentRole == Role::caller || !tryDecrement(spares_)) return work();
  const int wasFree = currentRole == Role::betweenTasks;
  freeWorkers_ -= wasFree;
  ++vacancies_;
  addWorkerForTasks();
  work();
  --vacancies_;
  freeWorkers_ += wasFree;
  ++spares_;
}

SharedLoop* ThreadPool::tryOpenLoop(uint32_t begin, uint32_t end, SharedLoop::Body body) {
  for (SharedLoop& loop : loops_)
    if (loop.tryOpen(begin, end, body)) return &loop;
  return nullptr;
}

// Workers on different slots look at different loops first.
bool ThreadPool::joinLoop(FunctionRef<bool(const void*)> mayGoOn) {
  const unsigned own = slot();
  for (size_t i = 0; i < loops_.size(); ++i)
    if (loops_[(own + i) % loops_.size()].join(own, mayGoOn)) return true;
  return false;
}

void ThreadPool::addWorkersForLoops() {
  if (active_ >= concurrency_ || std::ranges::none_of(loops_, &SharedLoop::isOpen)) return;
  // A worker that is in a task is active, but will not help.
  size_t wanted = runningTasks_.load(std::memory_order_relaxed);
  for (const SharedLoop& loop : loops_) wanted += loop.threadsWanted();
  wanted = std::min<size_t>(wanted, concurrency_);
  for (unsigned i = 0; i < wakeUpsAtOnce && active_ < wanted; ++i)
    if (addWorker() != Outcome::done) break;
}

ThreadPool::Outcome ThreadPool::addWorkerForTasks() {
  return waitingTasks_ == 0 || freeWorkers_ > 0 ? Outcome::done : addWorker();
}

ThreadPool::Outcome ThreadPool::addWorker() {
  if (!tryDecrement(vacancies_)) return Outcome::allAtWork;
  ++active_;
  try {
    if (awakeOwnWorkers_ <= 0 || !tbb_.tryBorrow(shared_from_this())) wakeOwnWorker();
    return Outcome::done;
  } catch (const std::exception&) {
    --active_;
    ++vacancies_;
    return Outcome::refused;
  }
}

void ThreadPool::wakeOwnWorker() {
  if (!ownWorkers_.tryWake())
    OwnThreads::start([self = shared_from_this()] { self->runOwnWorker(); });
  ++awakeOwnWorkers_;
  ++freeWorkers_;
}

// A task or a loop may just have come that counted on this worker.
void ThreadPool::removeWorker() {
  --active_;
  ++vacancies_;
  addWorkerForTasks();
  addWorkersForLoops();
}

void ThreadPool::runOwnWorker() {
  // Its creator may itself have been pinned to one CPU.
  CpuMask(cpus()).apply();
  const auto beforeSleep = [&] {
    --awakeOwnWorkers_;
    --freeWorkers_;
    removeWorker();
  };
  do work();
  while (ownWorkers_.sleep(beforeSleep));
}

void ThreadPool::runBorrowedWorker() {
  // It has inherited the mask of a thread that may be bound to one CPU.
  const ScopedAffinity affinity(cpus());
  // Only now can a task count on it: it may have been busy for the application for long.
  ++freeWorkers_;
  work();
  --freeWorkers_;
}

// Returns once there has been nothing to do for a while, or there are more threads than CPUs.
void ThreadPool::work() {
  const ThreadPool* outer = std::exchange(currentPool, this);
  const Role outerRole = std::exchange(currentRole, Role::betweenTasks);
  addWorkersForLoops();
  // A pinned pool's callers leave their work to it.
  const Clock::duration delay = pinnedCpus_.empty() ? taskDelay : 0us;
  Clock::time_point lastWork = Clock::now();
  Clock::time_point lastWithoutTasks = lastWork;
  for (Spin spin;; spin.pause()) {
    const bool hasHelped =
        !isOversubscribed() && joinLoop([&](const void*) { return !isOversubscribed(); });
    const Clock::time_point now = Clock::now();
    if (hasHelped) lastWork = now;
    if (waitingTasks_.load(std::memory_order_relaxed) == 0) {
      lastWithoutTasks = now;
      if (isOversubscribed() || now - lastWork > spinTime) break;
    } else if (now - lastWithoutTasks >= delay && runTask()) {
      lastWork = lastWithoutTasks = Clock::now();
    }
  }
  currentPool = outer;
  currentRole = outerRole;
}

bool ThreadPool::runTask() {
  std::unique_ptr<TaskList::Task> task = tasks_.take();
  if (!task) return false;
  --waitingTasks_;
  --freeWorkers_;
  addWorkerForTasks();
  ++runningTasks_;
  currentRole = Role::inTask;
  task->run();
  task.reset();
  currentRole = Role::betweenTasks;
  --runningTasks_;
  ++freeWorkers_;
  return true;
}

}  // namespace weft
