#include "runtime/memory/blocking_free.h"

#include "runtime/commands/command.h"

namespace weft {
namespace {

using SharedStorage = std::shared_ptr<Storage>;

void CL_CALLBACK letGo(cl_event, cl_int, void* share) { delete static_cast<SharedStorage*>(share); }

void keepUntilEndOf(Command& command, const SharedStorage& storage) {
  auto share = std::make_unique<SharedStorage>(storage);
  command.context().scheduler().addCallback({command, CL_COMPLETE, letGo, share.get()});
  std::ignore = share.release();
}

}  // namespace

void freeAfterUse(Context& context, const SvmAllocation& allocation) {
  const std::vector<Ref<Command>> commands = context.scheduler().unfinishedCommands();
  for (const Ref<Command>& command : commands)
    if (command->memoryUse().includes(allocation)) context.scheduler().wait(*command);

  const auto storage = std::make_shared<Storage>();
  const Queue* covered = nullptr;  // An in-order queue, whose last command ends after the others.
  for (size_t i = commands.size(); i-- > 0;) {
    Command& command = *commands[i];
    if (command.isFinished() || &command.queue() == covered) continue;
    keepUntilEndOf(command, storage);
    if (command.queue().isInOrder()) covered = &command.queue();
  }
  *storage = context.svm().free(allocation.bytes.data());
}

}  // namespace weft
