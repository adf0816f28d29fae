#include "runtime/commands/semaphore.h"

#include <CL/cl_ext.h>

#include "runtime/host_checks/command_checks.h"

namespace weft {
namespace {

using Gates = std::vector<Ref<Event>>;

// As a callback, this comes after the signal's event has ended, and also if the command never ran.
void CL_CALLBACK openAll(cl_event, cl_int status, void* list) {
  const std::unique_ptr<Gates> gates(static_cast<Gates*>(list));
  for (const Ref<Event>& gate : *gates) gate->context().scheduler().setUserEvent(*gate, status);
}

// The work of a wait, which has nothing left to do once it can run. It takes its signals as it is
// discarded, since one that fails for another event's sake has used them up as well.
class Wait {
 public:
  struct Claim {
    Ref<Semaphore> semaphore;
    Ref<Event> signal;  // Or the gate that stands for it.
  };

  Wait(Context& context, const Semaphores& semaphores) {
    for (const Ref<Semaphore>& semaphore : semaphores)
      claims_.push_back({semaphore, make<UserEvent>(context)});
  }
  Wait(Wait&&) = default;
  ~Wait() {
    for (const auto& [semaphore, signal] : claims_)
      if (signal->status() == CL_COMPLETE) semaphore->noteWait();
  }

  // They stay where they are when this is moved.
  std::span<Claim> claims() { return claims_; }
  void operator()() const {}

 private:
  std::vector<Claim> claims_;
};

}  // namespace

Ref<Event> Semaphore::pair(Side side, Events& own) noexcept {
  Events taken;
  taken.splice(taken.end(), own, own.begin());
  const std::scoped_lock lock(mutex_);
  if (unpaired_.empty() || unpairedSide_ == side) {
    unpairedSide_ = side;
    unpaired_.splice(unpaired_.end(), taken);
    return {};
  }
  Ref<Event> partner = std::move(unpaired_.front());
  unpaired_.pop_front();
  return partner;
}

// Here and in enqueueSignal, all that can fail comes before the first pairing.
Ref<Command> enqueueWait(Queue& queue, const Semaphores& semaphores,
                         std::span<const cl_event> waitList) {
  Wait wait(queue.context(), semaphores);
  const std::span<Wait::Claim> claims = wait.claims();
  Semaphore::Events gates;
  for (const Wait::Claim& claim : claims) gates.push_back(claim.signal);
  Ref<Command> command = makeTransfer(queue, CL_COMMAND_SEMAPHORE_WAIT_KHR, 0, std::move(wait));
  command->setWaitList(waitList, claims.size());
  if (checksHost()) [[unlikely]]
    noteEnqueued(*command, waitList, /*isBlocking=*/false);

  for (auto& [semaphore, signal] : claims) {
    if (Ref<Event> earlier = semaphore->pair(Semaphore::Side::wait, gates))
      signal = std::move(earlier);
    command->addToWaitList(*signal);
  }
  queue.context().scheduler().enqueue(*command);
  return command;
}

Ref<Command> enqueueSignal(Queue& queue, const Semaphores& semaphores,
                           std::span<const cl_event> waitList) {
  Ref<Command> command = makeTransfer(queue, CL_COMMAND_SEMAPHORE_SIGNAL_KHR, 0, [semaphores] {
    for (const Ref<Semaphore>& semaphore : semaphores) semaphore->noteSignal();
  });
  command->setWaitList(waitList);
  if (checksHost()) [[unlikely]]
    noteEnqueued(*command, waitList, /*isBlocking=*/false);
  Semaphore::Events signals(semaphores.size(), Ref<Event>(command));
  auto list = std::make_unique<Gates>();
  list->reserve(semaphores.size());
  Scheduler& scheduler = queue.context().scheduler();
  scheduler.addCallback({command, CL_COMPLETE, openAll, list.get()});

  Gates& gates = *list.release();
  for (const Ref<Semaphore>& semaphore : semaphores)
    if (Ref<Event> gate = semaphore->pair(Semaphore::Side::signal, signals))
      gates.push_back(std::move(gate));
  scheduler.enqueue(*command);
  return command;
}

}  // namespace weft
