// A command buffer: commands that are checked and prepared once, and then run many times.
//
// They run one after another, in the order of recording. That satisfies every sync point, and makes
// a replay one command to the scheduler.
#pragma once

#include <memory>

#include "os/fork_delay.h"
#include "os/fork_safe_mutex.h"
#include "runtime/commands/command.h"
#include "runtime/launch/nd_range.h"
#include "runtime/objects/kernel.h"

namespace weft {

class CommandBuffer;

// The parameters of a recorded launch. What the application left NULL is zeros.
struct LaunchRecipe {
  // Null if the kernel lacks arguments.
  Ref<Command> makeStep(Queue& queue) const;

  Ref<Kernel> kernel;  // A clone.
  cl_uint dimensions = 0;
  Size3 globalOffset{}, globalSize{}, localSize{};
  // What checking the above has found.
  std::optional<NDRange> range;
  bool hasAllArguments = false;
};

// What the application holds of a recorded launch. Its command buffer owns it.
class MutableLaunch final : public ContextObject<_cl_mutable_command_khr> {
 public:
  MutableLaunch(CommandBuffer& owner, Kernel& original, std::vector<cl_properties> properties,
                cl_bitfield updatableFields, LaunchRecipe recipe);

  CommandBuffer& owner() const { return owner_; }
  Kernel& original() const { return *original_; }
  std::span<const cl_properties> properties() const { return properties_; }
  cl_bitfield updatableFields() const { return updatableFields_; }
  // An update may change its kernel at any time.
  LaunchRecipe recipe() const;

 private:
  friend class CommandBuffer;

  CommandBuffer& owner_;
  Ref<Kernel> original_;
  std::vector<cl_properties> properties_;
  cl_bitfield updatableFields_;
  LaunchRecipe recipe_;
  // Without a step, or without work-items, nothing else would keep these alive.
  std::vector<Ref<Memory>> arguments_;
  // An update works on this and then swaps the two, so that it need not clone the kernel.
  LaunchRecipe draft_;
  uint64_t draftedBy_ = 0;  // The number of that update.
  size_t step_ = 0;
};

class CommandBuffer final : public ContextObject<_cl_command_buffer_khr> {
 public:
  enum class State : uint8_t { recording, finalized, executable };

  struct Options {
    std::vector<cl_properties> properties;  // Empty for NULL, and otherwise with the final zero.
    bool isMutable = false;
    bool promisesNoMoreGroups = false;
  };

  class Update;

  CommandBuffer(Queue& queue, Options options);

  Queue& queue() const { return *queue_; }
  const Options& options() const { return options_; }
  State state() const;
  bool isFinal() const { return isFinal_; }
  // A sync point is the number of a step, from 1.
  bool hasSyncPoint(cl_uint point) const;

  // A step is a command that is never enqueued, or null for a launch that still lacks arguments.
  // Returns its sync point. This and finalize() fail with CL_INVALID_OPERATION once it is final.
  cl_uint record(Ref<Command> step, const Ref<MutableLaunch>& launch = {});
  void finalize();
  // Prepares the launches that were updated. Fails with CL_INVALID_OPERATION unless it is
  // executable.
  Ref<Command> makeReplay(Queue& queue);

 private:
  friend class MutableLaunch;
  using Steps = std::vector<Ref<Command>>;

  void prepareUpdatedLaunches();

  Ref<Queue> queue_;
  Options options_;

  // Held throughout an update, and while a replay is made, which may compile.
  ForkSafeMutex updateMutex_;
  uint64_t updateCount_ = 0;
  mutable BriefMutex mutex_;
  std::atomic<bool> isFinal_ = false;
  std::shared_ptr<Steps> steps_ = std::make_shared<Steps>();  // Replays share it.
  std::optional<MemoryUse> memoryUse_;  // Of all steps, once a replay has needed it.
  size_t missingSteps_ = 0;             // Of launches that lack arguments.
  std::vector<Ref<MutableLaunch>> launches_;
  std::vector<MutableLaunch*> updated_;  // These have all their arguments, and no step yet.
};

// Changes to some launches, of which it makes all or none. Replays that are already enqueued do not
// see them.
class CommandBuffer::Update {
 public:
  explicit Update(CommandBuffer& buffer);

  // The launch's recipe with the changes so far, for the caller to change and check.
  LaunchRecipe& draftOf(MutableLaunch& launch);
  void commit();

 private:
  struct Change {
    MutableLaunch* launch;
    std::vector<Ref<Memory>> arguments;
    Ref<Command> step;
  };

  CommandBuffer& buffer_;
  // These two end up with what was replaced. Its release may call the application, so they outlive
  // the lock.
  std::vector<Change> changes_;
  std::shared_ptr<Steps> replacedSteps_;
  std::scoped_lock<ForkSafeMutex> lock_;
};

}  // namespace weft
