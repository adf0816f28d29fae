// A command buffer: commands that are checked and prepared once, and then run many times.
//
// They run one after another, in the order of recording. That satisfies every sync point, and makes
// a replay one command to the scheduler.
#pragma once

#include <memory>

#include "os/fork_delay.h"
#include "os/fork_safe_mutex.h"
#include "runtime/commands/command.h"
#include "runtime/objects/kernel.h"

namespace weft {

class CommandBuffer;

// The parameters of a recorded launch. What the application left NULL is zeros.
struct LaunchRecipe {
  // For when the kernel's arguments are as they will stay.
  void keepArgumentsAlive();

  Ref<Kernel> kernel;  // A clone, which is not changed once it is recorded.
  cl_uint dimensions = 0;
  Size3 globalOffset{}, globalSize{}, localSize{};
  // A launch that lacks arguments or work-items has no step that would hold these.
  std::vector<Ref<Memory>> arguments;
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
  LaunchRecipe recipe() const;

 private:
  friend class CommandBuffer;

  CommandBuffer& owner_;
  Ref<Kernel> original_;
  std::vector<cl_properties> properties_;
  cl_bitfield updatableFields_;
  LaunchRecipe recipe_;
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

  struct Update {
    MutableLaunch* launch;
    LaunchRecipe recipe;
    Ref<Command> step;
  };

  CommandBuffer(Queue& queue, Options options);

  Queue& queue() const { return *queue_; }
  const Options& options() const { return options_; }
  State state() const;
  // A sync point is the number of a step, from 1.
  bool hasSyncPoint(cl_uint point) const;

  // A step is a command that is never enqueued, or null for a launch that still lacks arguments.
  // Returns its sync point. This and finalize() fail with CL_INVALID_OPERATION once it is final.
  cl_uint record(Ref<Command> step, const Ref<MutableLaunch>& launch = {});
  void finalize();
  // Held from reading a recipe until its update is made, so that no other update is lost.
  ForkSafeMutex& updateMutex() { return updateMutex_; }
  // Makes all of the changes or none. Replays that are already enqueued do not see them.
  void update(std::span<Update> updates);
  // Fails with CL_INVALID_OPERATION unless it is executable.
  Ref<Command> makeReplay(Queue& queue) const;

 private:
  friend class MutableLaunch;
  using Steps = std::vector<Ref<Command>>;

  Ref<Queue> queue_;
  Options options_;

  ForkSafeMutex updateMutex_;  // An update may compile.
  mutable BriefMutex mutex_;
  bool isFinal_ = false;
  std::shared_ptr<Steps> steps_ = std::make_shared<Steps>();  // Replays share it.
  mutable std::optional<MemoryUse> memoryUse_;  // Of all steps, once a replay has needed it.
  size_t missingSteps_ = 0;
  std::vector<Ref<MutableLaunch>> launches_;
};

}  // namespace weft
