#include "runtime/children/child_graph.h"

#include <cstring>

#include "os/timer.h"
#include "support/error.h"

namespace weft {

struct Completion {
  // A chain of ancestors can be too long to destroy by recursion.
  ~Completion() {
    while (parent.use_count() == 1) parent = std::move(parent->parent);
  }

  void writeTimes(std::byte* target) const {
    const cl_ulong times[] = {ended - started, completed - started};
    std::memcpy(target, times, sizeof times);
  }

  std::shared_ptr<Completion> parent;
  size_t unfinished = 1;  // Its own work, and that of each child.
  cl_int status = CL_COMPLETE;
  bool isUserEvent = false;
  std::list<std::list<Child>::iterator> waiters;
  cl_ulong started = 0, ended = 0, completed = 0;
  std::byte* capturedTimes = nullptr;
};

namespace {

// Roughly what it takes of the heap.
size_t bytesOf(const Child& child) {
  return 2 * sizeof(Child) + (child.launch ? child.launch->arguments.block().size() : 0);
}

}  // namespace

ChildGraph::ChildGraph() : root_(std::make_shared<Completion>()) {}

ChildGraph::Held& ChildGraph::heldAs(EventId event, const char* name, cl_int code) {
  const auto found = events_.find(event);
  require(found != events_.end(), code, "{} has been released, or is not an event", name);
  return found->second;
}

EventId ChildGraph::hold(std::shared_ptr<Completion> completion) {
  require(events_.size() < limits::deviceEvents, CL_OUT_OF_HOST_MEMORY,
          "{} events have not been released, which is CL_DEVICE_MAX_ON_DEVICE_EVENTS",
          events_.size());
  events_.emplace(++lastEvent_, Held{std::move(completion)});
  return lastEvent_;
}

void ChildGraph::add(const std::shared_ptr<Completion>& parent, const ChildOrder& order,
                     std::optional<ChildLaunch> launch) {
  // All that allocates comes first.
  std::list<Child> added;
  Child& child = added.emplace_back(Child{order.event ? std::make_shared<Completion>() : parent,
                                          order.event != nullptr, std::move(launch)});
  std::list waiters(order.waitCount, added.begin());
  const std::span waitList(order.waitList, order.waitCount);
  std::vector<Completion*> awaited;
  awaited.reserve(waitList.size());

  const std::scoped_lock lock(mutex_);
  for (const EventId event : waitList)
    awaited.push_back(heldAs(event, "an element of event_wait_list", CL_INVALID_EVENT_WAIT_LIST)
                          .completion.get());
  require(queuedBytes_ + bytesOf(child) <= limits::deviceQueueBytes,
          CL_MEM_OBJECT_ALLOCATION_FAILURE, "the queue is full, with {} commands",
          waiting_.size() + ready_.size());
  if (order.event) {
    *order.event = hold(child.completion);
    child.completion->parent = parent;
  }

  ++parent->unfinished;
  queuedBytes_ += bytesOf(child);
  for (Completion* event : awaited) {
    if (event->unfinished > 0) {
      event->waiters.splice(event->waiters.end(), waiters, waiters.begin());
      ++child.blockers;
    } else if (event->status < 0) {
      child.status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
  }
  std::list<Child>& stage = child.blockers > 0 ? waiting_ : ready_;
  stage.splice(stage.end(), added);
}

std::list<Child> ChildGraph::takeReady() {
  for (const Child& child : ready_) queuedBytes_ -= bytesOf(child);
  return std::exchange(ready_, {});
}

void ChildGraph::finish(const Child& child) {
  const std::scoped_lock lock(mutex_);
  if (child.hasEvent) {
    child.completion->started = child.started;
    child.completion->ended = child.ended;
  }
  countDown(child.completion, child.status);
}

void ChildGraph::countDown(std::shared_ptr<Completion> completion, cl_int status) {
  for (; completion; completion = std::move(completion->parent)) {
    if (status < 0) completion->status = status;
    if (--completion->unfinished > 0) return;
    status = completion->status;
    completion->completed = timerNanoseconds();
    if (completion->capturedTimes) completion->writeTimes(completion->capturedTimes);
    for (const auto waiter : std::exchange(completion->waiters, {})) {
      if (status < 0) waiter->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
      if (--waiter->blockers == 0) ready_.splice(ready_.end(), waiting_, waiter);
    }
  }
}

EventId ChildGraph::createUserEvent() {
  auto completion = std::make_shared<Completion>();
  completion->isUserEvent = true;
  const std::scoped_lock lock(mutex_);
  return hold(std::move(completion));
}

bool ChildGraph::isEvent(EventId event) const {
  const std::scoped_lock lock(mutex_);
  return events_.contains(event);
}

void ChildGraph::addReferences(EventId event, int count) {
  const std::scoped_lock lock(mutex_);
  Held& held = heldAs(event, "event", CL_INVALID_EVENT);
  held.references += count;
  if (held.references == 0) events_.erase(event);
}

void ChildGraph::setUserEvent(EventId event, cl_int status) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Completion>& completion =
      heldAs(event, "event", CL_INVALID_EVENT).completion;
  require(completion->isUserEvent, CL_INVALID_EVENT, "event is not from create_user_event");
  require(status <= CL_COMPLETE, CL_INVALID_VALUE,
          "status is {}, and must be CL_COMPLETE or negative", status);
  require(completion->unfinished > 0, CL_INVALID_OPERATION, "the status of event is already set");
  countDown(completion, status);
}

void ChildGraph::captureTimes(EventId event, std::byte* times) {
  const std::scoped_lock lock(mutex_);
  Completion& completion = *heldAs(event, "event", CL_INVALID_EVENT).completion;
  require(!completion.isUserEvent, CL_INVALID_EVENT, "event is a user event");
  require(times, CL_INVALID_VALUE, "value is NULL");
  if (completion.unfinished == 0) completion.writeTimes(times);
  completion.capturedTimes = times;
}

}  // namespace weft
