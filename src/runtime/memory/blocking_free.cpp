#include "runtime/memory/blocking_free.h"

#include "runtime/commands/command.h"
#include "runtime/host_checks/command_checks.h"

namespace weft {

void freeAfterUse(Context& context, const SvmAllocation& allocation) {
  Scheduler& scheduler = context.scheduler();
  for (const Ref<Command>& command : scheduler.usersOf(allocation)) {
    scheduler.wait(*command);
    if (checksHost()) [[unlikely]]
      noteKnownEnded(*command);
  }
  if (checksHost()) [[unlikely]]
    noteFree(context, allocation.bytes.data(), /*isInOrder=*/true);

  // A marker ends after all that came before it in its queue.
  const auto storage = std::make_shared<Storage>();
  for (const Ref<Queue>& queue : scheduler.busyQueues())
    scheduler.enqueue(*makeTransfer(*queue, CL_COMMAND_MARKER, 0, [storage] {}));
  *storage = context.svm().free(allocation.bytes.data());
}

}  // namespace weft
