#include "runtime/commands/command_buffer.h"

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

}  // namespace

void LaunchRecipe::keepArgumentsAlive() {
  std::vector<Ref<Memory>> kept;
  kept.reserve(kernel->arguments().objects().size());
  for (Memory* object : kernel->arguments().objects())
    if (object && object->isLive()) kept.emplace_back(object);
  arguments = std::move(kept);
}

MutableLaunch::MutableLaunch(CommandBuffer& owner, Kernel& original,
                             std::vector<cl_properties> properties, cl_bitfield updatableFields,
                             LaunchRecipe recipe)
    : ContextObject(owner.context()),
      owner_(owner),
      original_(original),
      properties_(std::move(properties)),
      updatableFields_(updatableFields),
      recipe_(std::move(recipe)) {}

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
  require(!std::exchange(isFinal_, true), CL_INVALID_OPERATION,
          "command_buffer has been finalized");
}

// What is replaced is dropped after the lock, since that may call the application.
void CommandBuffer::update(std::span<Update> updates) {
  std::shared_ptr<Steps> steps;
  const std::scoped_lock lock(mutex_);
  // A copy is needed only while a replay has yet to finish.
  steps = steps_.use_count() == 1 ? steps_ : std::make_shared<Steps>(*steps_);
  for (Update& update : updates) {
    Ref<Command>& step = (*steps)[update.launch->step_];
    if (!step && update.step) --missingSteps_;
    std::swap(step, update.step);
    std::swap(update.launch->recipe_, update.recipe);
  }
  steps_.swap(steps);
  memoryUse_.reset();
}

Ref<Command> CommandBuffer::makeReplay(Queue& queue) const {
  const std::scoped_lock lock(mutex_);
  require(isFinal_, CL_INVALID_OPERATION, "command_buffer has not been finalized");
  require(missingSteps_ == 0, CL_INVALID_OPERATION,
          "command_buffer has kernels whose arguments are not all set: {} of them", missingSteps_);
  Ref<Command> replay = makeCommand(queue, CL_COMMAND_COMMAND_BUFFER_KHR, [steps = steps_] {
    for (const Ref<Command>& step : *steps) step->replay();
  });
  if (!context().svm().hasHadUnified() && !context().shareGroup()) return replay;
  if (!memoryUse_) memoryUse_ = memoryUseOf(*steps_);
  replay->memoryUse().add(*memoryUse_);
  return replay;
}

}  // namespace weft
