// A command queue. The context's scheduler keeps its commands in order and runs them.
#pragma once

#include <span>
#include <vector>

#include "runtime/objects/context.h"
#include "runtime/scheduling/chain.h"

namespace weft {

class Command;

// What queues on the host and on the device share.
class QueueDescription : public ContextObject<_cl_command_queue> {
 public:
  QueueDescription(Context& context, Device& device, cl_command_queue_properties flags,
                   std::vector<cl_queue_properties> properties)
      : ContextObject(context),
        device_(device),
        flags_(flags),
        properties_(std::move(properties)) {}

  Device& device() const { return *device_; }
  cl_command_queue_properties flags() const { return flags_; }
  // As the application gave them: empty for NULL, and otherwise with the final zero.
  std::span<const cl_queue_properties> properties() const { return properties_; }

 private:
  Ref<Device> device_;
  cl_command_queue_properties flags_;
  std::vector<cl_queue_properties> properties_;
};

class Queue final : public QueueDescription {
 public:
  using QueueDescription::QueueDescription;

  bool isInOrder() const { return !(flags() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }
  bool isProfiling() const { return flags() & CL_QUEUE_PROFILING_ENABLE; }
  // Whether all its commands have finished. It needs no lock.
  bool isIdle() const { return isIdle_.load(std::memory_order_acquire); }

 private:
  friend class CommandGraph;
  friend class Scheduler;

  Chain<Command> unfinished_;  // Oldest first. Each holds a reference.
  std::atomic<bool> isIdle_ = true;
  Chain<Command> ready_;
  Command* barrier_ = nullptr;  // The newest unfinished one, in an out-of-order queue.
  uint64_t commandCount_ = 0;
  uint64_t indexedCount_ = 0;  // Commands up to this number are among the MemoryUsers.
  Link<Queue> inBusyQueues_;

  // The processGeneration() of a task that the executor has yet to start, or zero.
  unsigned postedIn_ = 0;
  uint64_t countWhenSeen_ = 0;  // When that task was posted, or last looked.
  unsigned deferrals_ = 0;
};

}  // namespace weft
