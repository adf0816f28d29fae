// Binary semaphores. A wait holds no thread: its command depends on a gate, an event that the
// application never sees and that the next signal opens.
#pragma once

#include <list>

#include "runtime/command.h"
#include "support/fork_delay.h"

namespace weft {

class Semaphore final : public ContextObject<_cl_semaphore_khr> {
 public:
  // Gates move between lists by splicing, which cannot fail.
  using Gates = std::list<Ref<Event>>;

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

  // Takes the first of `gates`, and opens it at once if a signal is there.
  void await(Gates& gates) noexcept;
  // Opens the oldest gate, or else the next to come. A signal that failed fails its wait.
  void pass(bool hasFailed) noexcept;

 private:
  void open(Event& gate, bool hasFailed) noexcept;

  Ref<Device> device_;
  std::vector<cl_properties> properties_;
  std::atomic<int> balance_ = 0;

  BriefMutex mutex_;
  Gates closedGates_;
  size_t spareSignals_ = 0;
  size_t spareFailures_ = 0;
};

using Semaphores = std::vector<Ref<Semaphore>>;

// Both return the command once it is enqueued.
Ref<Command> enqueueWait(Queue& queue, const Semaphores& semaphores,
                         std::span<const cl_event> waitList);
Ref<Command> enqueueSignal(Queue& queue, const Semaphores& semaphores,
                           std::span<const cl_event> waitList);

}  // namespace weft
