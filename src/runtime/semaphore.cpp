#include "runtime/semaphore.h"

#include <CL/cl_ext.h>

namespace weft {
namespace {

// As a callback, this comes after the signal's event has ended, and also if the command never ran.
void CL_CALLBACK passAll(cl_event, cl_int status, void* list) {
  const std::unique_ptr<Semaphores> semaphores(static_cast<Semaphores*>(list));
  for (const Ref<Semaphore>& semaphore : *semaphores) semaphore->pass(status < 0);
}

// The work of a wait, which has nothing left to do once it can run. It takes its signals as it is
// discarded, since one that fails for another event's sake has used them up as well.
class Wait {
 public:
  Wait(Context& context, const Semaphores& semaphores) {
    for (const Ref<Semaphore>& semaphore : semaphores)
      claims_.push_back({semaphore, make<UserEvent>(context)});
  }
  Wait(Wait&&) = default;
  ~Wait() {
    for (const auto& [semaphore, gate] : claims_)
      if (gate->status() == CL_COMPLETE) semaphore->noteWait();
  }

  Semaphore::Gates gates() const {
    Semaphore::Gates gates;
    for (const Claim& claim : claims_) gates.push_back(claim.gate);
    return gates;
  }
  void operator()() const {}

 private:
  struct Claim {
    Ref<Semaphore> semaphore;
    Ref<Event> gate;
  };

  std::vector<Claim> claims_;
};

}  // namespace

void Semaphore::await(Gates& gates) noexcept {
  Gates taken;
  taken.splice(taken.end(), gates, gates.begin());
  std::unique_lock lock(mutex_);
  if (spareSignals_ + spareFailures_ == 0) return closedGates_.splice(closedGates_.end(), taken);
  const bool hasFailed = spareFailures_ > 0;
  --(hasFailed ? spareFailures_ : spareSignals_);
  lock.unlock();
  open(*taken.front(), hasFailed);
}

void Semaphore::pass(bool hasFailed) noexcept {
  std::unique_lock lock(mutex_);
  if (closedGates_.empty()) {
    ++(hasFailed ? spareFailures_ : spareSignals_);
    return;
  }
  const Ref<Event> gate = std::move(closedGates_.front());
  closedGates_.pop_front();
  lock.unlock();
  open(*gate, hasFailed);
}

void Semaphore::open(Event& gate, bool hasFailed) noexcept {
  context().scheduler().setUserEvent(
      gate, hasFailed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE);
}

Ref<Command> enqueueWait(Queue& queue, const Semaphores& semaphores,
                         std::span<const cl_event> waitList) {
  Wait wait(queue.context(), semaphores);
  Semaphore::Gates gates = wait.gates();
  std::vector<cl_event> awaited(waitList.begin(), waitList.end());
  for (const Ref<Event>& gate : gates) awaited.push_back(gate.get());
  Ref<Command> command = makeTransfer(queue, CL_COMMAND_SEMAPHORE_WAIT_KHR, 0, std::move(wait));
  command->setWaitList(awaited);

  for (const Ref<Semaphore>& semaphore : semaphores) semaphore->await(gates);
  queue.context().scheduler().enqueue(*command);
  return command;
}

Ref<Command> enqueueSignal(Queue& queue, const Semaphores& semaphores,
                           std::span<const cl_event> waitList) {
  Ref<Command> command = makeTransfer(queue, CL_COMMAND_SEMAPHORE_SIGNAL_KHR, 0, [semaphores] {
    for (const Ref<Semaphore>& semaphore : semaphores) semaphore->noteSignal();
  });
  command->setWaitList(waitList);
  Scheduler& scheduler = queue.context().scheduler();
  auto list = std::make_unique<Semaphores>(semaphores);
  scheduler.addCallback({command, CL_COMPLETE, passAll, list.get()});
  std::ignore = list.release();
  scheduler.enqueue(*command);
  return command;
}

}  // namespace weft
