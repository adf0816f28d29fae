#include "runtime/scheduling/command_graph.h"

#include <algorithm>

#include "runtime/commands/command.h"

namespace weft {
namespace {

// Bounds the search for a ready command, both in depth and along each wait list.
constexpr size_t mostSearchSteps = 8;

}  // namespace

void CommandGraph::add(Command& command) {
  Queue& queue = command.queue();
  const auto dependOn = [&](Event& event, Dependency& dependency) {
    if (event.isFinished()) return;
    dependency.waiter = &command;
    event.dependents_.append(dependency, dependency.link);
    ++command.blockers_;
  };

  for (Dependency& dependency : command.waitList_) dependOn(*dependency.event, dependency);
  const bool isBarrier = command.type() == CL_COMMAND_BARRIER;
  command.followsAll_ = queue.isInOrder() || (command.waitList_.empty() &&
                                              (isBarrier || command.type() == CL_COMMAND_MARKER));
  if (command.followsAll_ && !queue.unfinished_.empty()) ++command.blockers_;
  if (queue.barrier_) dependOn(*queue.barrier_, command.onBarrier_);
  if (isBarrier && !queue.isInOrder()) queue.barrier_ = &command;

  command.shareReference();
  command.number_ = ++queue.commandCount_;
  if (queue.unfinished_.empty()) busyQueues_.append(queue, queue.inBusyQueues_);
  queue.isIdle_.store(false, std::memory_order_relaxed);
  queue.unfinished_.append(command, command.inQueue_);
  if (command.blockers_ == 0) queue.ready_.append(command, command.inStage_);
}

void CommandGraph::start(Command& command) {
  command.queue().ready_.remove(command.inStage_);
  running_.append(command, command.inStage_);
  command.status_.store(CL_RUNNING, std::memory_order_relaxed);
}

void CommandGraph::finish(Event& event, cl_int status, FunctionRef<void(Queue&)> onReady) {
  event.status_.store(status, std::memory_order_release);
  for (const Dependency& dependency : std::exchange(event.dependents_, {}))
    if (unblock(*dependency.waiter)) onReady(dependency.waiter->queue());

  Command* command = event.command();
  if (!command) return;
  Queue& queue = command->queue();
  const bool wasOldest = queue.unfinished_.front() == command;
  running_.remove(command->inStage_);
  queue.unfinished_.remove(command->inQueue_);
  if (command->number_ <= queue.indexedCount_) memoryUsers_.remove(*command);
  if (queue.barrier_ == command) queue.barrier_ = nullptr;

  Command* oldest = queue.unfinished_.front();
  queue.isIdle_.store(!oldest, std::memory_order_release);
  if (!oldest)
    busyQueues_.remove(queue.inBusyQueues_);
  else if (wasOldest && oldest->followsAll_ && unblock(*oldest))
    onReady(queue);
}

Command* CommandGraph::firstAwaitedBy(const Command& command) {
  const std::span all = command.waitList_;
  for (const Dependency& dependency : all.first(std::min(all.size(), mostSearchSteps)))
    if (Command* awaited = dependency.event->command(); awaited && !awaited->isFinished())
      return awaited;
  return nullptr;
}

Command* CommandGraph::nextStepTowards(Command& target) {
  Command* next = &target;
  for (size_t step = 0; next && step < mostSearchSteps; ++step) {
    if (next->followsAll_) next = next->queue().unfinished_.front();
    if (next->blockers_ == 0) return next->status() == CL_SUBMITTED ? next : nullptr;
    next = firstAwaitedBy(*next);
  }
  return nullptr;
}

std::vector<Ref<Command>> CommandGraph::usersOf(const SvmAllocation& allocation) {
  for (Queue& queue : busyQueues_) {
    Link<Command>* oldestNew = nullptr;
    for (Link<Command>* link = &queue.unfinished_.back()->inQueue_;
         link && link->owner->number_ > queue.indexedCount_; link = link->previous)
      oldestNew = link;
    for (Link<Command>* link = oldestNew; link; link = link->next) {
      memoryUsers_.add(*link->owner);
      queue.indexedCount_ = link->owner->number_;
    }
  }
  return memoryUsers_.of(allocation);
}

bool CommandGraph::isStalled() const {
  bool hasWork = !running_.empty();
  for (const Queue& queue : busyQueues_) hasWork |= !queue.ready_.empty();
  return !hasWork;
}

bool CommandGraph::unblock(Command& command) {
  if (--command.blockers_ != 0) return false;
  command.queue().ready_.append(command, command.inStage_);
  return true;
}

}  // namespace weft
