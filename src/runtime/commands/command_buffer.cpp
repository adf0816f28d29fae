#include "runtime/commands/command_buffer.h"

#include "runtime/launch/kernel_launch.h"
#include "support/error.h"
#include "weft/cl_newer.h"

namespace weft {
namespace {

MemoryUse memoryUseOf(std::span<const Ref<Command>> steps) {
  MemoryUse use{};
  for (const Ref<Command>& step : steps) use.add(step->memoryUse());
  use.removeDuplicates();
  return use;
}

std::vector<Ref<Memory>> liveArgumentsOf(const Kernel& kernel) {
  std::vector<Ref<Memory>> live;
  live.reserve(kernel.arguments().objects().size());
  for (Memory* object : kernel.arguments().objects())
    if (object && object->isLive()) live.emplace_back(object);
  return live;
}

}  // namespace

Ref<Command> LaunchRecipe::makeStep(Queue& queue) const {
  if (!hasAllArguments) return {};
  if (!range) return makeEmptyCommand(queue, CL_COMMAND_NDRANGE_KERNEL);
  Ref<Command> step = recordKernel(queue, *kernel, *range);
  kernel->describeUse(step->memoryUse());
  return step;
}

MutableLaunch::MutableLaunch(CommandBuffer& owner, Kernel& original,
                             std::vector<cl_properties> properties, cl_bitfield updatableFields,
                             LaunchRecipe recipe)
    : ContextObject(owner.context()),
      owner_(owner),
      original_(original),
      properties_(std::move(properties)),
      updatableFields_(updatableFields),
      recipe_(std::move(recipe)),
      arguments_(liveArgumentsOf(*recipe_.kernel)) {}

LaunchRecipe MutableLaunch::recipe() const {
  const std::scoped_lock lock(owner_.mutex_);
  return recipe_;
}

CommandBuffer::CommandBuffer(Queue& queue, Options options)
    : ContextObject(queue.context()), queue_(queue), options_(std::move(options)) {}

CommandBuffer::State CommandBuffer::state() const {
  const std::scoped_lock lock(mutex_);
  if (!isFinal_) return State::recording;
  return missingSteps_ > 0 ? State::finalized : State::executable;
}

bool CommandBuffer::hasSyncPoint(cl_uint point) const {
  const std::scoped_lock lock(mutex_);
  return point >= 1 && point <= steps_->size();
}

cl_uint CommandBuffer::record(Ref<Command> step, const Ref<MutableLaunch>& launch) {
  const std::scoped_lock lock(mutex_);
  require(!isFinal_, CL_INVALID_OPERATION, "command_buffer has been finalized");
  // Room for the step comes first, so that a failure leaves no launch behind.
  if (steps_->size() == steps_->capacity()) steps_->reserve(2 * steps_->size() + 1);
  if (launch) launches_.emplace_back(launch)->step_ = steps_->size();
  if (!steps_->emplace_back(std::move(step))) ++missingSteps_;
  return steps_->size();
}

void CommandBuffer::finalize() {
  const std::scoped_lock lock(mutex_);
  require(!isFinal_.exchange(true), CL_INVALID_OPERATION, "command_buffer has been finalized");
}

// No replay shares the steps, since none is made while one of them is missing.
void CommandBuffer::prepareUpdatedLaunches() {
  while (!updated_.empty()) {
    Ref<Command> step = updated_.back()->recipe_.makeStep(*queue_);
    const std::scoped_lock lock(mutex_);
    (*steps_)[updated_.back()->step_] = std::move(step);
    updated_.pop_back();
  }
}

Ref<Command> CommandBuffer::makeReplay(Queue& queue) {
  const std::scoped_lock updateLock(updateMutex_);
  prepareUpdatedLaunches();
  const std::scoped_lock lock(mutex_);
  require(isFinal_, CL_INVALID_OPERATION, "command_buffer has not been finalized");
  require(missingSteps_ == 0, CL_INVALID_OPERATION,
          "command_buffer has kernels whose arguments are not all set: {} of them", missingSteps_);
  Ref<Command> replay = makeCommand(queue, CL_COMMAND_COMMAND_BUFFER_KHR, [steps = steps_] {
    for (const Ref<Command>& step : *steps) step->replay();
  });
  if (!context().svm().hasHadUnified() && !context().graphics()) return replay;
  if (!memoryUse_) memoryUse_ = memoryUseOf(*steps_);
  replay->memoryUse().add(*memoryUse_);
  return replay;
}

CommandBuffer::Update::Update(CommandBuffer& buffer) : buffer_(buffer), lock_(buffer.updateMutex_) {
  ++buffer.updateCount_;
}

LaunchRecipe& CommandBuffer::Update::draftOf(MutableLaunch& launch) {
  LaunchRecipe& draft = launch.draft_;
  if (launch.draftedBy_ == buffer_.updateCount_) return draft;
  Ref<Kernel> kernel = std::move(draft.kernel);
  if (kernel)
    kernel->copyStateOf(*launch.recipe_.kernel);
  else
    kernel = make<Kernel>(*launch.recipe_.kernel);
  draft = launch.recipe_;
  draft.kernel = std::move(kernel);
  changes_.push_back({&launch});
  launch.draftedBy_ = buffer_.updateCount_;
  return draft;
}

void CommandBuffer::Update::commit() {
  for (Change& change : changes_) change.arguments = liveArgumentsOf(*change.launch->draft_.kernel);
  const std::scoped_lock lock(buffer_.mutex_);
  buffer_.updated_.reserve(buffer_.launches_.size());
  // A copy is needed only while a replay has yet to finish.
  if (buffer_.steps_.use_count() > 1)
    replacedSteps_ = std::exchange(buffer_.steps_, std::make_shared<Steps>(*buffer_.steps_));
  for (Change& change : changes_) {
    MutableLaunch& launch = *change.launch;
    const bool isCompleted = launch.draft_.hasAllArguments && !launch.recipe_.hasAllArguments;
    std::swap(launch.recipe_, launch.draft_);
    std::swap(launch.arguments_, change.arguments);
    change.step = std::move((*buffer_.steps_)[launch.step_]);
    if (isCompleted) --buffer_.missingSteps_;
    if (isCompleted || change.step) buffer_.updated_.push_back(&launch);
  }
  buffer_.memoryUse_.reset();
}

}  // namespace weft
