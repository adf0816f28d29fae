#include "runtime/sharing/command_order.h"

#include "runtime/sharing/hand_over.h"
#include "runtime/sharing/shared_memory.h"

namespace weft::sharing {

void CommandOrder::constrain(Command& command) {
  const std::scoped_lock lock(mutex_);
  if (lastHandOver_ && !lastHandOver_->isFinished()) command.runAfter(*lastHandOver_);
  if (!isRelease(command.type())) return;
  for (const Ref<Command>& user : users_)
    if (!user->isFinished()) command.runAfter(*user);
}

void CommandOrder::record(Commands& entries) noexcept {
  // Dropped after the lock, since the end of a command can be that of its queue.
  Commands dropped;
  const std::scoped_lock lock(mutex_);
  const cl_command_type type = entries.front()->type();
  const bool releases = isRelease(type);
  while (!users_.empty() && (releases || users_.front()->isFinished()))
    dropped.splice(dropped.end(), users_, users_.begin());
  const bool isHandOver = releases || isAcquire(type);
  if (isHandOver) std::swap(lastHandOver_, entries.front());
  Commands& destination = isHandOver ? dropped : users_;
  destination.splice(destination.end(), entries, entries.begin());
}

void enqueueInOrder(Command& command) {
  // The command may be over, and have let go of its objects, before it is recorded.
  std::vector<std::shared_ptr<SharedMemory>> used;
  for (SharedMemory* shared : command.memoryUse().sharedMemories())
    used.push_back(shared->shared_from_this());
  if (!isAcquire(command.type()) && !isRelease(command.type()))
    for (const auto& shared : used) shared->original().checkUsable();
  CommandOrder::Commands entries(used.size(), command);
  for (const auto& shared : used) shared->order().constrain(command);
  command.context().scheduler().enqueue(command);
  // Any sooner, another thread could put a command that waits for this one ahead of it in a queue.
  for (const auto& shared : used) shared->order().record(entries);
}

}  // namespace weft::sharing
