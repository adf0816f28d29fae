#include "runtime/objects/program.h"

#include <algorithm>

#include "compiler/instrument/profile_log.h"
#include "compiler/serialize.h"
#include "os/generation.h"
#include "support/error.h"

namespace weft {
namespace {

[[noreturn]] void rejectUnbuilt() {
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "program has not been built or linked into an executable");
}

// The context's devices that are among `wholes`, or are parts of one.
std::vector<const Device*> devicesWithin(const Context& context,
                                         std::span<const Ref<Device>> wholes) {
  std::vector<const Device*> found;
  for (const Ref<Device>& device : context.devices()) {
    const Device* ancestor = device.get();
    while (ancestor && std::ranges::count(wholes, ancestor, &Ref<Device>::get) == 0)
      ancestor = ancestor->parent();
    if (ancestor) found.push_back(device.get());
  }
  return found;
}

}  // namespace

Program::Attachment::Attachment(Program& program) : program_(program) {
  const std::scoped_lock lock(program.mutex_);
  executable_ = program.firstExecutable();
  if (!executable_ || program.isBuilding()) rejectUnbuilt();
  ++program.attachedKernels_;
}

Program::Attachment::Attachment(const Attachment& other)
    : program_(other.program_), executable_(other.executable_) {
  ++program_->attachedKernels_;
}

Program::Attachment::~Attachment() { --program_->attachedKernels_; }

const std::shared_ptr<Executable>& Program::Attachment::executableFor(const Device& device) const {
  for (const Device* candidate = &device; candidate; candidate = candidate->parent()) {
    if (!program_->hasDevice(*candidate)) continue;
    if (const auto& built = program_->builds_[program_->indexOf(*candidate)].executables)
      return built->at(&device);
  }
  return executable_;
}

Program::Program(Context& context, Source source)
    : ContextObject(context),
      origin_(Origin::source),
      source_(std::move(source)),
      devices_(context.devices().begin(), context.devices().end()),
      builds_(devices_.size()) {}

Program::Program(Context& context, std::unique_ptr<spirv::SpecializedModule> il)
    : ContextObject(context),
      origin_(Origin::il),
      il_(std::move(il)),
      devices_(context.devices().begin(), context.devices().end()),
      builds_(devices_.size()) {}

Program::Program(Context& context, std::vector<Ref<Device>> devices,
                 std::span<const std::shared_ptr<const Binary>> binaries)
    : ContextObject(context), origin_(Origin::binary), devices_(std::move(devices)) {
  for (const auto& binary : binaries) builds_.push_back({.binary = binary});
}

Program::Program(Context& context, std::vector<Ref<Device>> devices)
    : ContextObject(context),
      origin_(Origin::link),
      devices_(std::move(devices)),
      builds_(devices_.size()) {}

size_t Program::indexOf(const Device& device) const {
  return std::ranges::find(devices_, &device, &Ref<Device>::get) - devices_.begin();
}

bool Program::hasDevice(const Device& device) const { return indexOf(device) < devices_.size(); }

Program::Build Program::lastBuild(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  // A sub-device that has nothing of its own uses what was built for its parent.
  for (const Device* candidate = &device; candidate; candidate = candidate->parent()) {
    if (!hasDevice(*candidate)) continue;
    const Build& build = builds_[indexOf(*candidate)];
    if (build.status == CL_BUILD_NONE && !build.binary) continue;
    Build result = build;
    if (build.startedIn == processGeneration()) result.status = CL_BUILD_IN_PROGRESS;
    return result;
  }
  return {};
}

bool Program::isBuilding() const {
  return std::ranges::count(builds_, processGeneration(), &Build::startedIn) > 0;
}

std::shared_ptr<Executable> Program::firstExecutable() const {
  for (const Build& build : builds_)
    if (build.executables) return build.anyExecutable();
  return nullptr;
}

std::vector<std::shared_ptr<Executable>> Program::executables() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Executable>> result;
  for (const Build& build : builds_)
    if (auto executable = build.anyExecutable();
        executable && !std::ranges::count(result, executable))
      result.push_back(std::move(executable));
  if (result.empty()) rejectUnbuilt();
  return result;
}

std::vector<std::string> Program::kernelNames() const {
  std::vector<std::string> names;
  for (const auto& executable : executables()) {
    const size_t ofEarlierDevices = names.size();
    for (const KernelInfo& kernel : executable->program().kernels)
      if (!std::count(names.begin(), names.begin() + ofEarlierDevices, kernel.name))
        names.push_back(kernel.name);
  }
  return names;
}

std::optional<std::string> Program::build(std::span<const Ref<Device>> devices,
                                          std::string_view options,
                                          const std::function<BuildResult()>& step) {
  {
    const std::scoped_lock lock(mutex_);
    require(attachedKernels_ == 0, CL_INVALID_OPERATION,
            "program still has {} kernel objects attached", attachedKernels_);
    require(!isBuilding(), CL_INVALID_OPERATION, "program is being built by another call");
    for (const auto& device : devices) builds_[indexOf(*device)].options = options;
    for (const auto& device : devices) {
      // This is how it stays in the child of a fork, which lacks the thread that builds.
      Build& build = builds_[indexOf(*device)];
      build.status = CL_BUILD_ERROR;
      build.executables = nullptr;
      build.startedIn = processGeneration();
    }
  }

  try {
    const ProfiledSpan span({Activity::buildProgram});
    const BuildResult result = step();
    const bool isExecutable =
        result.binary && result.binary->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    std::shared_ptr<const DeviceExecutables> executables;
    if (isExecutable && isProfiling())
      const ProfiledSpan source({.activity = Activity::keepSource,
                                 .subject = reinterpret_cast<uintptr_t>(&result.binary->code),
                                 .detail = serialize(result.binary->units)});
    if (isExecutable)
      executables = std::make_shared<DeviceExecutables>(
          loadExecutables(codeOf(result.binary), devicesWithin(context(), devices)));
    record(devices, result.binary, executables, result.log);
    return result.binary ? std::nullopt : std::optional(result.log);
  } catch (const std::exception& error) {
    record(devices, nullptr, nullptr, "");  // This needs no memory, of which there may be none.
    record(devices, nullptr, nullptr, fmt::format("error: {}\n", error.what()));
    throw;
  }
}

void Program::record(std::span<const Ref<Device>> devices,
                     const std::shared_ptr<const Binary>& binary,
                     const std::shared_ptr<const DeviceExecutables>& executables,
                     std::string_view log) {
  const std::scoped_lock lock(mutex_);
  for (const auto& device : devices) {
    Build& build = builds_[indexOf(*device)];
    build.status = binary ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    // A program made from a binary needs that for its next try.
    if (binary || origin_ != Origin::binary) build.binary = binary;
    build.executables = executables;
    build.startedIn = 0;
    build.log = log;
  }
}

}  // namespace weft
