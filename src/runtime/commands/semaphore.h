// Binary semaphores. The nth wait to be enqueued takes the nth signal, whenever either runs.
//
// A wait holds no thread: its command depends on the signal's. One that comes before its signal
// depends on a gate instead, an event that the application never sees and that the signal opens.
#pragma once

#include <list>

#include "os/fork_delay.h"
#include "runtime/commands/command.h"

namespace weft {

class Semaphore final : public ContextObject<_cl_semaphore_khr> {
 public:
  enum class Side : uint8_t { signal, wait };
  // Events move between lists by splicing, which cannot fail.
  using Events = std::list<Ref<Event>>;

  Semaphore(Context& context, Device& device, std::vector<cl_properties> properties)
      : ContextObject(context), device_(device), properties_(std::move(properties)) {}

  Device& device() const { return *device_; }
  // As the application gave them, with the final zero.
  std::span<const cl_properties> properties() const { return properties_; }

  // The state that the application sees. It changes as the commands run, while a wait is paired
  // with its signal as soon as it is enqueued.
  bool isSignalled() const { return balance_ > 0; }
  void noteSignal() { ++balance_; }
  void noteWait() { --balance_; }

  // Takes the first of `own`, which is a signal's command or a wait's gate. Returns that of the
  // oldest on the other side that has no partner, or else null, and keeps this one for the next.
  Ref<Event> pair(Side side, Events& own) noexcept;

 private:
  Ref<Device> device_;
  std::vector<cl_properties> properties_;
  std::atomic<int> balance_ = 0;

  BriefMutex mutex_;
  Events unpaired_;
  Side unpairedSide_ = Side::signal;
};

using Semaphores = std::vector<Ref<Semaphore>>;

// Both return the command once it is enqueued.
Ref<Command> enqueueWait(Queue& queue, const Semaphores& semaphores,
                         std::span<const cl_event> waitList);
Ref<Command> enqueueSignal(Queue& queue, const Semaphores& semaphores,
                           std::span<const cl_event> waitList);

}  // namespace weft
