#include "exec/crew.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "exec/affinity.h"
#include "exec/spin.h"
#include "support/cpu_topology.h"
#include "support/error.h"
#include "support/signal_block.h"

namespace weft {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Several times what it costs to sleep and be woken.
constexpr auto patience = 200us;
// Longer than from an enqueue to the wait that follows it.
constexpr auto taskGrace = 3us;

// The crew among whose present threads this one is counted.
thread_local const Crew* currentCrew = nullptr;

}  // namespace

class Crew::Visit {
 public:
  explicit Visit(Crew& crew)
      : crew_(crew),
        outer_(std::exchange(currentCrew, &crew)),
        affinity_(isNew() ? crew.pinnedCpus_ : std::span<const unsigned>()) {
    if (isNew()) ++crew_.present_;
  }
  ~Visit() {
    if (isNew()) --crew_.present_;
    currentCrew = outer_;
  }

 private:
  bool isNew() const { return outer_ != &crew_; }

  Crew& crew_;
  const Crew* outer_;
  ScopedAffinity affinity_;
};

// Even one CPU gets a second worker, so that a task that blocks does not hold up the others.
Crew::Crew(unsigned concurrency, std::vector<unsigned> pinnedCpus, bool mayBorrow)
    : concurrency_(concurrency),
      pinnedCpus_(std::move(pinnedCpus)),
      mayBorrow_(mayBorrow),
      loop_(concurrency),
      recruitable_(std::max(concurrency, 2u)),
      tbb_(concurrency - 1) {
  const std::vector<unsigned>& cpus = pinnedCpus_.empty() ? cpuTopology().cpus : pinnedCpus_;
  seatOfCpu_.resize(std::ranges::max(cpus) + 1);
  for (size_t i = 0; i < cpus.size(); ++i) seatOfCpu_[cpus[i]] = i % concurrency;
}

// Caches belong to CPUs, so a share does too. Two threads on one seat merely split its chunks.
unsigned Crew::seat() const {
  const unsigned cpu = sched_getcpu();
  return cpu < seatOfCpu_.size() ? seatOfCpu_[cpu] : 0;
}

void Crew::post(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  if (freeWorkers_ == 0 && !recruit())
    require(residents_ > sleepingResidents_ || borrowed_ > 0, CL_OUT_OF_RESOURCES,
            "the system refused to start a thread");
  tasks_.push_back(std::move(task));
  hasTasks_.store(true, std::memory_order_relaxed);
}

bool Crew::helpUntil(FunctionRef<bool()> isDone) {
  // Moving onto a sub-device's CPUs would cost more than a short wait saves.
  if (!pinnedCpus_.empty()) return isDone();
  const Visit visit(*this);
  Clock::time_point lastWork = Clock::now();
  for (Spin spin; !isDone(); spin.pause()) {
    if (loop_.join(seat(), [&] { return !isDone(); }))
      lastWork = Clock::now();
    else if (concurrency_ == 1 || Clock::now() - lastWork > patience)
      return false;
  }
  return true;
}

void Crew::forEachChunk(uint32_t count, SharedLoop::Body body) {
  const Visit visit(*this);
  // While another loop has the crew, this one makes headway alone.
  uint32_t next = 0;
  const bool isSerial = concurrency_ == 1 || count == 1;
  while (next < count && (isSerial || !loop_.tryOpen(next, count, body))) body(next++);
  if (next == count) return;

  // Asking again after each chunk replaces a visitor who has left.
  const auto fillSeats = [&] { recruitUpTo(std::min(concurrency_, count - next)); };
  fillSeats();
  loop_.finish(seat(), fillSeats);
}

void Crew::dismiss() {
  const std::scoped_lock lock(mutex_);
  isDismissed_ = true;
  residentCall_.notify_all();
}

void Crew::recruitUpTo(unsigned threads) {
  const auto isShort = [&] { return present_.load(std::memory_order_relaxed) < threads; };
  if (!isShort() || recruitable_.load(std::memory_order_relaxed) == 0) return;
  const std::scoped_lock lock(mutex_);
  while (isShort() && recruit()) {
  }
}

bool Crew::recruit() {
  if (recruitable_ == 0) return false;
  try {
    const bool isResidentAwake = residents_ > sleepingResidents_;
    if (!isResidentAwake || !borrowWorker()) wakeResident();
  } catch (const std::exception&) {
    return false;
  }
  ++present_;
  --recruitable_;
  return true;
}

void Crew::wakeResident() {
  if (sleepingResidents_ == 0) {
    const ScopedSignalBlock block;
    std::thread([self = shared_from_this()] { self->reside(); }).detach();
    ++residents_;
  } else {
    --sleepingResidents_;
    residentCall_.notify_one();
  }
  ++calls_;
  ++freeWorkers_;
}

bool Crew::borrowWorker() {
  if (!mayBorrow_ || borrowed_ == concurrency_ - 1) return false;
  const bool isStarted = tbb_.tryStart([self = shared_from_this()] {
    const ScopedAffinity affinity(self->pinnedCpus_);
    {
      // Only now can a task count on it: it may have been busy for the application for long.
      const std::scoped_lock lock(self->mutex_);
      ++self->freeWorkers_;
    }
    self->work(/*isResident=*/false);
  });
  if (isStarted) ++borrowed_;
  return isStarted;
}

void Crew::reside() {
  pthread_setname_np(pthread_self(), "weft");
  // The creator may itself have been pinned to one CPU.
  const ScopedAffinity affinity(pinnedCpus_.empty() ? cpuTopology().cpus : pinnedCpus_);
  while (awaitCall()) work(/*isResident=*/true);
}

bool Crew::awaitCall() {
  std::unique_lock lock(mutex_);
  residentCall_.wait(lock, [&] { return calls_ > 0 || isDismissed_; });
  if (calls_ > 0) {
    --calls_;
    return true;
  }
  --sleepingResidents_;
  --residents_;
  return false;
}

void Crew::work(bool isResident) {
  const Crew* outer = std::exchange(currentCrew, this);
  Clock::time_point lastWork = Clock::now();
  Clock::time_point lastWithoutTasks = lastWork;
  for (Spin spin;; spin.pause()) {
    const bool hasHelped = !isCrowded() && loop_.join(seat(), [&] { return !isCrowded(); });
    const Clock::time_point now = Clock::now();
    if (hasHelped) lastWork = now;
    if (!hasTasks_.load(std::memory_order_relaxed)) {
      lastWithoutTasks = now;
      if ((isCrowded() || now - lastWork > patience) && tryLeave(isResident)) break;
    } else if (now - lastWithoutTasks > taskGrace) {
      runTask();
      lastWork = lastWithoutTasks = Clock::now();
    }
  }
  currentCrew = outer;
}

void Crew::runTask() {
  std::unique_lock lock(mutex_);
  if (tasks_.empty()) return;
  std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  hasTasks_.store(!tasks_.empty(), std::memory_order_relaxed);
  if (--freeWorkers_ == 0 && !tasks_.empty()) recruit();
  lock.unlock();
  task();
  // What the task holds may include the executor, whose destructor takes the lock.
  task = nullptr;
  lock.lock();
  ++freeWorkers_;
}

bool Crew::tryLeave(bool isResident) {
  const std::scoped_lock lock(mutex_);
  if (!tasks_.empty()) return false;
  if (isResident)
    ++sleepingResidents_;
  else
    --borrowed_;
  --freeWorkers_;
  --present_;
  ++recruitable_;
  return true;
}

}  // namespace weft
