#include "runtime/scheduling/scheduler.h"

#include <chrono>

#include "exec/spin.h"
#include "os/generation.h"
#include "runtime/commands/command.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

// How often, and for how long, a queue's task steps back for an application that is still
// enqueuing. Two threads at either end of a queue of short commands mostly trade cache lines.
constexpr unsigned maxDeferrals = 6;
constexpr auto deferral = 40us;
// About twice what it costs to move a thread to other CPUs and back.
constexpr auto handOverTime = 10us;
// How often a waiter with limited patience looks whether the context has stalled.
constexpr auto stallCheckPeriod = 1ms;

// Whoever waits for a command may help with the loops of its client. In an in-order queue, all that
// runs before the command has finished comes before it.
const void* clientOf(const Command& command) {
  return command.queue().isInOrder() ? static_cast<const void*>(&command.queue()) : &command;
}

// The thread is still there for the loops of whoever takes up the queue's commands meanwhile.
void stepBack(Queue& queue) {
  const auto end = std::chrono::steady_clock::now() + deferral;
  queue.device().executor().helpUntil(&queue,
                                      [&] { return std::chrono::steady_clock::now() > end; });
}

}  // namespace

// A thread's hold on the scheduler's lock. Dropping a command can destroy its queue and context and
// call the application, so the last command to finish is kept here until the lock is next let go.
class Scheduler::HeldLock {
 public:
  explicit HeldLock(Scheduler& scheduler) : lock_(scheduler.mutex_, std::defer_lock) { lock(); }

  // The lock is only ever held briefly, so a short spin saves both threads a system call.
  void lock() {
    Spin spin;
    for (int attempt = 0; attempt < 256; ++attempt, spin.pause())
      if (lock_.try_lock()) return;
    lock_.lock();
  }

  template <class Action>
  void unlocked(const Action& action) {
    lock_.unlock();
    retired_ = {};
    action();
    lock();
  }

  void sleepOn(std::condition_variable& condition, bool isTimed) {
    if (isTimed)
      condition.wait_for(lock_, stallCheckPeriod);
    else
      condition.wait(lock_);
  }
  void retire(Command& command) { retired_ = Ref<Command>::adopt(&command); }

 private:
  Ref<Command> retired_;
  std::unique_lock<std::mutex> lock_;
};

void Scheduler::enqueue(Command& command) {
  command.stamp(command.times_.submitted);
  HeldLock held(*this);
  graph_.add(command);
  offer(command.isBrief_ && command.blockers_ == 0 ? run(command, held) : command.queue());
}

void Scheduler::enqueueAndWait(Command& command) {
  command.stamp(command.times_.submitted);
  HeldLock held(*this);
  graph_.add(command);
  await(command, held);
}

void Scheduler::wait(Event& event) {
  if (event.isFinished()) return;
  HeldLock held(*this);
  await(event, held);
}

bool Scheduler::waitUnlessStalled(Command& command, std::chrono::milliseconds patience) {
  HeldLock held(*this);
  await(command, held, &patience);
  return command.isFinished();
}

void Scheduler::finish(Queue& queue) {
  Ref<Command> target;
  HeldLock held(*this);
  const uint64_t last = queue.commandCount_;
  while (!queue.unfinished_.empty() && queue.unfinished_.front()->number_ <= last) {
    if (target) {
      held.unlocked([&] { target = {}; });
      continue;
    }
    target = queue.isInOrder() ? queue.unfinished_.back() : queue.unfinished_.front();
    await(*target, held);
  }
  offer(queue);
}

std::vector<Ref<Command>> Scheduler::usersOf(const SvmAllocation& allocation) {
  const HeldLock held(*this);
  return graph_.usersOf(allocation);
}

std::vector<Ref<Queue>> Scheduler::busyQueues() {
  std::vector<Ref<Queue>> queues;
  const HeldLock held(*this);
  for (Queue& queue : graph_.busyQueues()) queues.emplace_back(queue);
  return queues;
}

void Scheduler::flush(Queue& queue) {
  {
    const HeldLock held(*this);
    if (!queue.ready_.empty()) queue.deferrals_ = maxDeferrals;
  }
  ensureProgress();
}

void Scheduler::ensureProgress() {
  if (!mayHaveUnattended()) return;
  HeldLock held(*this);
  mayHaveUnattended_ = false;
  while (Command* command = findUnattended()) offer(run(*command, held));
}

bool Scheduler::setUserEvent(Event& event, cl_int status) {
  HeldLock held(*this);
  if (event.isFinished()) return false;
  std::ignore = conclude(event, status, held);
  return true;
}

void Scheduler::addCallback(EventCallback callback) {
  Event& event = *callback.event;
  const cl_int trigger = callback.trigger;
  EventCallbacks added;
  added.push_front(std::move(callback));
  {
    const HeldLock held(*this);
    EventCallbacks& later = trigger == CL_RUNNING ? event.whenRunning_ : event.whenFinished_;
    if (event.status() > trigger) later.splice_after(later.before_begin(), added);
  }
  callAll(added);
}

// Only work that the event needs is run here: anything else might take longer, or never end.
void Scheduler::await(Event& event, HeldLock& held, std::chrono::milliseconds* patience) {
  Command* target = event.command();
  bool shouldHelp = target != nullptr;
  bool mayHandOver = true;
  // The queue that may have a ready command for which no thread will come.
  Queue* unoffered = target ? &target->queue() : nullptr;
  while (!event.isFinished()) {
    Command* next = target ? CommandGraph::nextStepTowards(*target) : nullptr;
    if (unoffered && (!next || &next->queue() != unoffered)) offer(*unoffered);
    unoffered = nullptr;
    if (!next && mayHaveUnattended()) next = findUnattended();
    if (next && mayHandOver && !next->isBrief_ &&
        next->queue().device().executor().wouldMoveCaller()) {
      mayHandOver = handOver(*next, held);
    } else if (next) {
      unoffered = &run(*next, held);
    } else if (std::exchange(shouldHelp, false)) {
      held.unlocked([&] {
        target->queue().device().executor().helpUntil(clientOf(*target),
                                                      [&] { return event.isFinished(); });
      });
    } else {
      if (patience && graph_.isStalled()) {
        if (*patience <= 0ms) return;
        *patience -= stallCheckPeriod;
      }
      sleep(event, held, patience != nullptr);
    }
  }
  if (unoffered) offer(*unoffered);
}

void Scheduler::sleep(Event& event, HeldLock& held, bool isTimed) {
  event.hasSleeper_ = true;
  Sleeper sleeper{event};
  sleepers_.append(sleeper, sleeper.link);
  held.sleepOn(sleeper.wakeUp, isTimed);
  sleepers_.remove(sleeper.link);
}

// Lets a sub-device's worker start a ready command, which is quicker than moving this thread to its
// CPUs. False if none has come in time.
bool Scheduler::handOver(Command& command, HeldLock& held) {
  if (!offer(command.queue())) return false;
  Ref<Command> kept(command);
  bool hasStarted = false;
  held.unlocked([&] {
    hasStarted = spinUntil([&] { return command.status() < CL_SUBMITTED; }, handOverTime);
    // Were this thread to come for the lock now, it would be in the way of a short command's end.
    if (hasStarted) spinUntil([&] { return command.isFinished(); }, handOverTime);
    kept = {};
  });
  return hasStarted;
}

// Returns the queue with the command that should come next, for the caller to run or to offer.
// It lives until the lock is next let go.
Queue& Scheduler::run(Command& command, HeldLock& held) {
  graph_.start(command);
  command.queue().deferrals_ = 0;
  offer(command.queue());
  EventCallbacks due = std::exchange(command.whenRunning_, {});
  cl_int status = CL_COMPLETE;
  held.unlocked([&] {
    callAll(due);
    // Nobody needs to help with a brief command.
    std::optional<ScopedClient> client;
    if (!command.isBrief_) client.emplace(clientOf(command));
    status = command.execute();
  });
  Queue* next = conclude(command, status, held);
  held.retire(command);
  return *next;
}

// Offers every queue with a newly ready command, but for the one that it returns. That is the
// command's own queue, or if that has nothing ready, another of its device.
Queue* Scheduler::conclude(Event& event, cl_int status, HeldLock& held) {
  Queue* own = event.command() ? &event.command()->queue() : nullptr;
  Queue* other = nullptr;
  graph_.finish(event, status, [&](Queue& queue) {
    if (&queue == own || &queue == other) return;
    if (!other && own && &queue.device() == &own->device())
      other = &queue;
    else
      offer(queue);
  });
  if (event.hasSleeper_)
    for (Sleeper& sleeper : sleepers_)
      if (&sleeper.event == &event) sleeper.wakeUp.notify_one();

  // A user event skips the running state.
  const bool hasCallbacks = !event.whenFinished_.empty() || !event.whenRunning_.empty();
  if (other && !hasCallbacks && own->ready_.empty()) return other;
  if (other) offer(*other);
  if (!hasCallbacks) return own;
  EventCallbacks due = std::exchange(event.whenRunning_, {});
  due.splice_after(due.before_begin(), event.whenFinished_);
  if (own) offer(*own);
  held.unlocked([&] { callAll(due); });
  return own;
}

bool Scheduler::isPosted(const Queue& queue) { return queue.postedIn_ == processGeneration(); }

// Makes sure that a thread will come for the queue's ready commands. False if none can.
bool Scheduler::offer(Queue& queue) {
  if (queue.ready_.empty()) return true;
  if (!ProcessWatch::isExiting()) {
    if (isPosted(queue)) return true;
    try {
      // The task cannot get past the lock before its reference is added.
      queue.device().executor().post([this, &queue] { serve(queue); });
      queue.addReference();
      queue.postedIn_ = processGeneration();
      queue.countWhenSeen_ = queue.commandCount_;
      ++postedQueues_;
      return true;
    } catch (const std::exception&) {
      mayHaveUnattended_ = true;
    }
  }
  for (Sleeper& sleeper : sleepers_) sleeper.wakeUp.notify_one();
  return false;
}

bool Scheduler::isFilling(const Queue& queue) {
  return !queue.ready_.empty() && queue.commandCount_ != queue.countWhenSeen_ &&
         !queue.device().executor().isPinned();
}

// The task that offer() posts.
void Scheduler::serve(Queue& queue) {
  const ProcessWatch::Task task;
  const auto reference = Ref<Queue>::adopt(&queue);
  HeldLock held(*this);
  while (isFilling(queue) && queue.deferrals_++ < maxDeferrals) {
    queue.countWhenSeen_ = queue.commandCount_;
    held.unlocked([&] { stepBack(queue); });
  }
  queue.postedIn_ = 0;
  --postedQueues_;
  Queue* next = &queue;
  while (!next->ready_.empty() && !ProcessWatch::isExiting()) {
    next = &run(*next->ready_.front(), held);
    // Queues take turns when there are more of them than threads.
    if (postedQueues_ > (isPosted(*next) ? 1 : 0)) break;
  }
  offer(*next);
}

bool Scheduler::mayHaveUnattended() const {
  return mayHaveUnattended_.load(std::memory_order_relaxed) || ProcessWatch::isExiting();
}

Command* Scheduler::findUnattended() {
  for (Queue& queue : graph_.busyQueues())
    if (!offer(queue)) return queue.ready_.front();
  return nullptr;
}

// The child of a fork has none of the threads that were running commands or waiting for them.
// What those held is abandoned, since it may be half changed.
void Scheduler::recoverFromFork() {
  sleepers_ = {};
  while (Command* lost = graph_.running().front())
    graph_.finish(*lost, CL_OUT_OF_RESOURCES, [](Queue&) {});
  postedQueues_ = 0;
  mayHaveUnattended_ = true;
}

}  // namespace weft
