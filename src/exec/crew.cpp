#include "exec/crew.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "exec/spin.h"
#include "exec/try_decrement.h"
#include "os/affinity.h"
#include "os/cpu_topology.h"
#include "support/error.h"

namespace weft {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Several times what it costs to sleep and be woken.
constexpr auto patience = 200us;
// Longer than from an enqueue to the wait that follows it.
constexpr auto taskGrace = 3us;
// Each worker that wakes calls so many more, so that no thread has to wake hundreds.
constexpr unsigned recruitsAtOnce = 4;
// Every spinning worker watches each of them.
constexpr unsigned mostLoops = 8;
// So many kernels that wait for each other, or for the host, can run beyond one for each CPU.
constexpr unsigned spareWorkers = 64;

// The crew among whose present threads this one is counted.
thread_local const Crew* currentCrew = nullptr;
// What this thread is doing for that crew. Between tasks, it is counted among the free workers.
enum class Role { visitor, betweenTasks, inTask };
thread_local Role currentRole = Role::visitor;

}  // namespace

class Crew::Visit {
 public:
  explicit Visit(Crew& crew) : crew_(crew), outer_(std::exchange(currentCrew, &crew)) {
    if (!isNew()) return;
    if (!crew.pinnedCpus_.empty()) affinity_.emplace(crew.pinnedCpus_);
    ++crew_.present_;
  }
  ~Visit() {
    if (isNew()) --crew_.present_;
    currentCrew = outer_;
  }

 private:
  bool isNew() const { return outer_ != &crew_; }

  Crew& crew_;
  const Crew* outer_;
  std::optional<ScopedAffinity> affinity_;
};

// Even one CPU gets a second worker, so that a task that blocks does not hold up the others.
Crew::Crew(unsigned concurrency, Cpus pinnedCpus, bool mayBorrow)
    : concurrency_(concurrency),
      pinnedCpus_(std::move(pinnedCpus)),
      seatOfCpu_(std::ranges::max(cpus()) + 1),
      recruitable_(std::max(concurrency, 2U)),
      standIns_(concurrency + spareWorkers),
      borrowable_(mayBorrow ? concurrency - 1 : 0),
      tbb_(concurrency - 1) {
  // Under a quota there are fewer seats than CPUs, and neighbours share one.
  for (size_t i = 0; i < cpus().size(); ++i)
    seatOfCpu_[cpus()[i]] = i * concurrency / cpus().size();
  while (loops_.size() < std::min(concurrency / 2, mostLoops)) loops_.emplace_back(concurrency);
}

const Cpus& Crew::cpus() const { return pinnedCpus_.empty() ? cpuTopology().cpus : pinnedCpus_; }

// Caches belong to CPUs, so a share does too. Two threads on one seat merely split its chunks.
unsigned Crew::seat() const {
  const unsigned cpu = sched_getcpu();
  return cpu < seatOfCpu_.size() ? seatOfCpu_[cpu] : 0;
}

void Crew::post(std::function<void()> task) {
  auto entry = std::make_unique<TaskList::Task>(TaskList::Task{std::move(task)});
  // It is counted first and added last, since it could not be taken back.
  ++waitingTasks_;
  if (recruitForTasks() == Recruitment::refused && awakeResidents_ <= 0) {
    --waitingTasks_;
    fail(CL_OUT_OF_RESOURCES, "the system refused to start a thread");
  }
  tasks_.add(std::move(entry));
}

bool Crew::helpUntil(const void* client, FunctionRef<bool()> isDone) {
  // Moving onto a sub-device's CPUs would cost more than a short wait saves.
  if (!pinnedCpus_.empty()) return isDone();
  const Visit visit(*this);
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
    else if (concurrency_ == 1 || isInTheWay || Clock::now() - lastWork > patience)
      return false;
  }
  return true;
}

void Crew::forEachChunk(uint32_t count, SharedLoop::Body body) {
  const Visit visit(*this);
  // While other loops have the crew, this one makes headway alone.
  for (uint32_t next = 0; next < count; ++next) {
    if (SharedLoop* loop = count - next > 1 ? tryOpenLoop(next, count, body) : nullptr) {
      recruitForLoops();
      // Asking again replaces a visitor who has left, or this thread once it only waits.
      return loop->finish(seat(), [&] { recruitForLoops(); });
    }
    body.run(next);
  }
}

void Crew::runBlocking(FunctionRef<void()> work) {
  if (currentRole == Role::visitor || !tryDecrement(standIns_)) return work();
  const int wasFree = currentRole == Role::betweenTasks;
  freeWorkers_ -= wasFree;
  ++recruitable_;
  recruitForTasks();
  work();
  --recruitable_;
  freeWorkers_ += wasFree;
  ++standIns_;
}

SharedLoop* Crew::tryOpenLoop(uint32_t begin, uint32_t end, SharedLoop::Body body) {
  for (SharedLoop& loop : loops_)
    if (loop.tryOpen(begin, end, body)) return &loop;
  return nullptr;
}

// Workers on different seats look at different loops first.
bool Crew::joinLoop(FunctionRef<bool(const void*)> mayGoOn) {
  const unsigned own = seat();
  for (size_t i = 0; i < loops_.size(); ++i)
    if (loops_[(own + i) % loops_.size()].join(own, mayGoOn)) return true;
  return false;
}

void Crew::recruitForLoops() {
  if (present_ >= concurrency_ || std::ranges::none_of(loops_, &SharedLoop::isOpen)) return;
  // A worker that is in a task is present, but will not help.
  size_t wanted = runningTasks_.load(std::memory_order_relaxed);
  for (const SharedLoop& loop : loops_) wanted += loop.threadsWanted();
  wanted = std::min<size_t>(wanted, concurrency_);
  for (unsigned i = 0; i < recruitsAtOnce && present_ < wanted; ++i)
    if (recruit() != Recruitment::done) break;
}

Crew::Recruitment Crew::recruitForTasks() {
  return waitingTasks_ == 0 || freeWorkers_ > 0 ? Recruitment::done : recruit();
}

Crew::Recruitment Crew::recruit() {
  if (!tryDecrement(recruitable_)) return Recruitment::allAtWork;
  ++present_;
  try {
    if (awakeResidents_ <= 0 || !borrowWorker()) callResident();
    return Recruitment::done;
  } catch (const std::exception&) {
    --present_;
    ++recruitable_;
    return Recruitment::refused;
  }
}

void Crew::callResident() {
  if (!residents_.tryWake()) Residents::start([self = shared_from_this()] { self->reside(); });
  ++awakeResidents_;
  ++freeWorkers_;
}

bool Crew::borrowWorker() {
  // A task would wait in a full arena, whose workers may all be blocked.
  if (!tryDecrement(borrowable_)) return false;
  const bool isStarted = tbb_.tryStart([self = shared_from_this()] {
    std::optional<ScopedAffinity> affinity;
    if (!self->pinnedCpus_.empty()) affinity.emplace(self->pinnedCpus_);
    // Only now can a task count on it: it may have been busy for the application for long.
    ++self->freeWorkers_;
    self->work();
    ++self->borrowable_;
    self->leave();
  });
  if (!isStarted) ++borrowable_;
  return isStarted;
}

void Crew::reside() {
  // Its creator may itself have been pinned to one CPU.
  CpuMask(cpus()).apply();
  const auto stepDown = [&] {
    --awakeResidents_;
    leave();
  };
  do work();
  while (residents_.rest(stepDown));
}

// Returns once there has been nothing to do for a while, or there are more threads than CPUs.
void Crew::work() {
  const Crew* outer = std::exchange(currentCrew, this);
  const Role outerRole = std::exchange(currentRole, Role::betweenTasks);
  recruitForLoops();
  Clock::time_point lastWork = Clock::now();
  Clock::time_point lastWithoutTasks = lastWork;
  for (Spin spin;; spin.pause()) {
    const bool hasHelped = !isCrowded() && joinLoop([&](const void*) { return !isCrowded(); });
    const Clock::time_point now = Clock::now();
    if (hasHelped) lastWork = now;
    if (waitingTasks_.load(std::memory_order_relaxed) == 0) {
      lastWithoutTasks = now;
      if (isCrowded() || now - lastWork > patience) break;
    } else if (now - lastWithoutTasks > taskGrace && runTask()) {
      lastWork = lastWithoutTasks = Clock::now();
    }
  }
  currentCrew = outer;
  currentRole = outerRole;
}

bool Crew::runTask() {
  std::unique_ptr<TaskList::Task> task = tasks_.take();
  if (!task) return false;
  --waitingTasks_;
  --freeWorkers_;
  recruitForTasks();
  ++runningTasks_;
  currentRole = Role::inTask;
  task->run();
  task.reset();
  currentRole = Role::betweenTasks;
  --runningTasks_;
  ++freeWorkers_;
  return true;
}

// A task or a loop may just have come that counted on this worker.
void Crew::leave() {
  --present_;
  ++recruitable_;
  --freeWorkers_;
  recruitForTasks();
  recruitForLoops();
}

}  // namespace weft
