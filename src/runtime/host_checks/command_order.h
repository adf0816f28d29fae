// The commands that the host does not yet know to have ended, and which of them events order.
//
// Only what the application has asked for counts, and not when commands happen to run. So a finding
// does not depend on timing.
#pragma once

#include <deque>
#include <set>

#include "compiler/cache/digest.h"
#include "runtime/host_checks/command_trace.h"

namespace weft {

class Queue;

struct OrderedCommand : CommandTrace {
  using Pointer = std::shared_ptr<OrderedCommand>;

  const Queue* queue = nullptr;
  bool followsAll = false;  // The earlier commands of its queue.
  bool isBarrier = false;
  std::vector<Pointer> waitList;
  // The user events, not yet set, that hold it up. By those the host can order it at will.
  std::set<const void*> gates;
  // It follows a semaphore or a GL fence, and so perhaps any command.
  bool hasHiddenOrder = false;
  uint64_t mark = 0;

  // Commands and mappings that it shares memory with, to be compared once both have ended.
  struct Rival {
    Pointer other;
    bool isMapping;
  };
  std::vector<Rival> rivals;
  bool hasEnded = false;
  uint64_t number = 0;

  // Of the host's memory that it copies from, as that was when it was enqueued.
  std::optional<Digest> sourceDigest;
};

// Not thread-safe.
class CommandOrder {
 public:
  using Commands = std::vector<OrderedCommand::Pointer>;

  // Returns the earlier commands that are sure to have no order with it.
  Commands add(const OrderedCommand::Pointer& command);
  // The host has learnt that these have ended. Each returns all that it thereby knows of.
  Commands removeUpTo(OrderedCommand& command);
  Commands removeAllOf(const Queue& queue);
  void openGate(const void* userEvent);

  // Oldest first.
  const std::deque<OrderedCommand::Pointer>& pending() const { return pending_; }

 private:
  // Marks it, and all that must end before it does.
  void markUpTo(OrderedCommand& command);

  std::deque<OrderedCommand::Pointer> pending_;
  uint64_t count_ = 0;
  uint64_t mark_ = 0;
};

}  // namespace weft
