// A program object: its source or binary, and the outcome of the last build for each device.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/frontend.h"
#include "compiler/spirv/specialization.h"
#include "compiler/variants/executable.h"
#include "os/fork_delay.h"
#include "runtime/objects/context.h"
#include "runtime/objects/load_executable.h"

namespace weft {

class Program final : public ContextObject<_cl_program> {
 public:
  enum class Origin { source, il, binary, link };

  struct Source {
    std::string asGiven;  // For CL_PROGRAM_SOURCE.
    std::string decoded;
  };

  struct Build {
    // Null unless the result is executable. Only their variables differ.
    std::shared_ptr<Executable> anyExecutable() const {
      return executables ? executables->begin()->second : nullptr;
    }

    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    std::shared_ptr<const Binary> binary;
    // For the devices that it was for, and for those of the context that are parts of them.
    std::shared_ptr<const DeviceExecutables> executables;
    unsigned startedIn = 0;  // The processGeneration() of a build that has not ended, or zero.
  };

  // A kernel object's hold on its program, which cannot be built again while one exists.
  class Attachment {
   public:
    // Fails with CL_INVALID_PROGRAM_EXECUTABLE if the program has no executable.
    explicit Attachment(Program& program);
    Attachment(const Attachment& other);
    Attachment& operator=(const Attachment&) = delete;
    ~Attachment();

    Program& program() const { return *program_; }
    // That of the first device which has one. A queued launch shares it, not the attachment.
    const std::shared_ptr<Executable>& executable() const { return executable_; }
    // The same, unless the program has variables, or was built for sub-devices one by one.
    // `device` is one of the context's. Takes no lock.
    const std::shared_ptr<Executable>& executableFor(const Device& device) const;

   private:
    Ref<Program> program_;
    std::shared_ptr<Executable> executable_;
  };

  Program(Context& context, Source source);
  Program(Context& context, std::unique_ptr<spirv::SpecializedModule> il);
  // Has one binary for each device.
  Program(Context& context, std::vector<Ref<Device>> devices,
          std::span<const std::shared_ptr<const Binary>> binaries);
  // Awaits the result of a link.
  Program(Context& context, std::vector<Ref<Device>> devices);

  Origin origin() const { return origin_; }
  const Source& source() const { return source_; }
  // Null unless the program was created from SPIR-V.
  spirv::SpecializedModule* il() const { return il_.get(); }
  bool isCompilable() const { return origin_ == Origin::source || origin_ == Origin::il; }
  // What a compilation would start from now.
  std::string input() const { return il_ ? il_->current() : source_.decoded; }
  std::span<const Ref<Device>> devices() const { return devices_; }
  bool hasDevice(const Device& device) const;

  Build lastBuild(const Device& device) const;
  // These two fail with CL_INVALID_PROGRAM_EXECUTABLE if no device has an executable.
  std::vector<std::shared_ptr<Executable>> executables() const;  // Each once.
  std::vector<std::string> kernelNames() const;

  // Runs `step` and records its outcome for `devices`. Returns the log if it found an error. Fails
  // with CL_INVALID_OPERATION if kernels are attached or another build is under way.
  std::optional<std::string> build(std::span<const Ref<Device>> devices, std::string_view options,
                                   const std::function<BuildResult()>& step);

 private:
  size_t indexOf(const Device& device) const;
  void record(std::span<const Ref<Device>> devices, const std::shared_ptr<const Binary>& binary,
              const std::shared_ptr<const DeviceExecutables>& executables, std::string_view log);
  // These two need the mutex.
  bool isBuilding() const;
  std::shared_ptr<Executable> firstExecutable() const;

  const Origin origin_;
  const Source source_;
  const std::unique_ptr<spirv::SpecializedModule> il_;
  const std::vector<Ref<Device>> devices_;

  mutable BriefMutex mutex_;
  std::vector<Build> builds_;                // One for each device.
  std::atomic<size_t> attachedKernels_ = 0;  // Rises from zero only under the mutex.
};

}  // namespace weft
