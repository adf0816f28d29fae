// The children of a launch that have yet to run, and the events that order them. Thread-safe.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "runtime/launch/nd_range.h"
#include "runtime/objects/kernel_arguments.h"
#include "support/enqueue_abi.h"

namespace weft {

struct ChildLaunch {
  size_t block;
  NDRange range;
  KernelArguments arguments;
};

// The state behind an event, or that of the whole launch.
struct Completion;

struct Child {
  // The block's, if it has an event. Otherwise that of its nearest ancestor which has one.
  std::shared_ptr<Completion> completion;
  bool hasEvent;
  std::optional<ChildLaunch> launch;  // None for a marker, or an empty range.
  unsigned blockers = 0;
  // An error before it runs means that it must not.
  cl_int status = CL_COMPLETE;
  cl_ulong started = 0, ended = 0;
};

// A function fails, and changes nothing, if an event is not valid or a limit is reached.
class ChildGraph {
 public:
  ChildGraph();

  const std::shared_ptr<Completion>& root() const { return root_; }

  void add(const std::shared_ptr<Completion>& parent, const ChildOrder& order,
           std::optional<ChildLaunch> launch);
  // Those whose events have completed. No kernel may be running.
  std::list<Child> takeReady();
  // Its event completes once its own children have finished too.
  void finish(const Child& child);
  size_t waitingCount() const { return waiting_.size(); }

  EventId createUserEvent();
  bool isEvent(EventId event) const;
  void addReferences(EventId event, int count);
  void setUserEvent(EventId event, cl_int status);
  void captureTimes(EventId event, std::byte* times);

 private:
  struct Held {
    std::shared_ptr<Completion> completion;
    int64_t references = 1;
  };

  Held& heldAs(EventId event, const char* name, cl_int code);
  EventId hold(std::shared_ptr<Completion> completion);
  void countDown(std::shared_ptr<Completion> completion, cl_int status);

  mutable std::mutex mutex_;
  std::shared_ptr<Completion> root_;
  std::list<Child> waiting_;
  std::list<Child> ready_;
  size_t queuedBytes_ = 0;
  std::unordered_map<EventId, Held> events_;
  EventId lastEvent_ = 0;
};

}  // namespace weft
