#include "runtime/launch/kernel_launch.h"

#include "compiler/instrument/profile_log.h"
#include "runtime/checks/launch_checker.h"
#include "runtime/children/running_kernel.h"
#include "runtime/launch/buffer_facts.h"
#include "runtime/memory/block_pool.h"
#include "runtime/reports/publish.h"
#include "support/limits.h"
#include "support/sizes.h"

namespace weft {
namespace {

// All that a queued launch needs, in one block: this, the argument block, and the memory objects.
class alignas(limits::alignment) Snapshot {
 public:
  struct Delete {
    void operator()(Snapshot* snapshot) const {
      const size_t size = snapshot->blockBytes_;
      std::destroy_at(snapshot);
      freeBlock(snapshot, size);
    }
  };
  using Owner = std::unique_ptr<Snapshot, Delete>;

  static Owner take(const Kernel& kernel, const NDRange& range);
  void prepare(const Queue& queue, const Kernel& kernel);
  bool isBrief(const Executor& executor) const;
  // `command` is null in a replay.
  void run(const Queue& queue, bool isBrief, Command* command) const;
  ~Snapshot() { std::ranges::destroy(objects_); }

 private:
  Snapshot(const Kernel& kernel, const NDRange& range, size_t blockBytes, size_t objectsOffset);

  std::byte* argumentBlock() { return reinterpret_cast<std::byte*>(this + 1); }
  const std::byte* argumentBlock() const { return reinterpret_cast<const std::byte*>(this + 1); }

  ProfileRecord profileRecord() const;
  void runWithChildren(const Queue& queue, RangeRun run, Command* command) const;

  Ref<KernelCode> code_;
  const KernelCode::Definition* definition_ = nullptr;
  PreparedRange range_;
  std::span<Ref<Memory>> objects_;
  std::unique_ptr<LaunchChecker> checker_;
  cl_command_queue defaultQueue_ = nullptr;
  size_t blockBytes_;
};

Snapshot::Owner Snapshot::take(const Kernel& kernel, const NDRange& range) {
  constexpr size_t reference = sizeof(Ref<Memory>);
  const KernelArguments& arguments = kernel.arguments();
  const size_t objectsOffset = roundUp(arguments.block().size(), reference);
  const size_t bytes = sizeof(Snapshot) + objectsOffset + arguments.objects().size() * reference;
  return Owner(new (allocateBlock(bytes)) Snapshot(kernel, range, bytes, objectsOffset));
}

Snapshot::Snapshot(const Kernel& kernel, const NDRange& range, size_t blockBytes,
                   size_t objectsOffset)
    : code_(kernel.code()),
      range_(range, kernel.arguments().alignedLocalBytes()),
      objects_(reinterpret_cast<Ref<Memory>*>(argumentBlock() + objectsOffset),
               kernel.arguments().objects().size()),
      blockBytes_(blockBytes) {
  std::ranges::copy(kernel.arguments().block(), argumentBlock());
  std::ranges::uninitialized_copy(kernel.arguments().objects(), objects_);
}

void Snapshot::prepare(const Queue& queue, const Kernel& kernel) {
  definition_ = &kernel.definitionFor(queue.device());
  const BufferFacts buffers = examineBuffers(kernel, range_.workItems());
  range_.chooseVariants(
      *definition_->executable, definition_->index,
      {range_.launch(), buffers.areSmall, kernel.arguments().imageWords(), buffers.areDistinct,
       buffers.streamable, expectedNanoseconds(code_->pace, range_.workItems()),
       buffers.outgrowCaches, argumentBlock()});
  if (settings().checks.any()) {
    checker_ = std::make_unique<LaunchChecker>(kernel);
    noteCheckedLaunch(kernel.info().name);
  }
  if (definition_->info().enqueues)
    defaultQueue_ = queue.context().defaultQueues().of(queue.device());
}

// A loop may take any time whatever it took before, or even wait for the host.
bool Snapshot::isBrief(const Executor& executor) const {
  const KernelInfo& kernel = definition_->info();
  return !executor.isPinned() && !kernel.hasLoop && !kernel.usesPrintf && !kernel.enqueues &&
         weft::isBrief(code_->pace, range_.workItems());
}

ProfileRecord Snapshot::profileRecord() const {
  const KernelInfo& kernel = definition_->info();
  ProfileRecord record = {Activity::launch, kernel.name, range_.launch().globalSize,
                          range_.launch().enqueuedLocalSize};
  for (const Ref<Memory>& object : objects_)
    if (object) record.bytes += object->size();
  record.subject = reinterpret_cast<uintptr_t>(&kernel);
  record.detail.assign(reinterpret_cast<const char*>(argumentBlock()), kernel.argumentBytes);
  return record;
}

void Snapshot::run(const Queue& queue, bool isBrief, Command* command) const {
  const KernelInfo& kernel = definition_->info();
  std::optional<ProfiledSpan> span;
  if (isProfiling()) [[unlikely]]
    span.emplace(profileRecord());
  const RangeRun run = {queue.device().executor(),
                        queue.context().number(),
                        argumentBlock(),
                        code_->pace,
                        isBrief ? Sharing::unlikely : Sharing::asNeeded,
                        checker_.get()};
  if (kernel.enqueues) return runWithChildren(queue, run, command);
  range_.run(run);
}

void Snapshot::runWithChildren(const Queue& queue, RangeRun run, Command* command) const {
  Context& context = queue.context();
  // A command buffer may have been recorded before there was one.
  cl_command_queue defaultQueue =
      defaultQueue_ ? defaultQueue_ : context.defaultQueues().of(queue.device());
  Family family({*definition_->executable, queue.device(), context.number(), context.errors(),
                 defaultQueue, checker_.get()});
  RunningKernel instance(family, definition_->info(), family.graph().root());
  run.instance = &instance;
  range_.run(run);
  if (command) command->noteEndOfOwnWork();
  family.runChildren();
}

}  // namespace

Ref<Command> launchKernel(Queue& queue, cl_command_type type, const Kernel& kernel,
                          const NDRange& range) {
  Snapshot::Owner snapshot = Snapshot::take(kernel, range);
  snapshot->prepare(queue, kernel);
  const bool isBrief = snapshot->isBrief(queue.device().executor());
  Ref<Command> command =
      makeCommand(queue, type, [isBrief, snapshot = std::move(snapshot)](Command& own) {
        snapshot->run(own.queue(), isBrief, &own);
      });
  command->setBrief(isBrief);
  return command;
}

Ref<Command> recordKernel(Queue& queue, const Kernel& kernel, const NDRange& range) {
  constexpr cl_command_type type = CL_COMMAND_NDRANGE_KERNEL;
  Snapshot::Owner snapshot = Snapshot::take(kernel, range);
  // A checker serves one launch. Here the snapshot only keeps the memory objects alive.
  if (settings().checks.any())
    return makeCommand(
        queue, type,
        [&queue, kernel = make<Kernel>(kernel), range, snapshot = std::move(snapshot)] {
          launchKernel(queue, type, *kernel, range)->replay();
        });
  snapshot->prepare(queue, kernel);
  return makeCommand(queue, type, [&queue, snapshot = std::move(snapshot)] {
    snapshot->run(queue, snapshot->isBrief(queue.device().executor()), nullptr);
  });
}

}  // namespace weft
