#include "runtime/kernel_launch.h"

#include "compiler/inspect/profile_log.h"
#include "runtime/block_pool.h"
#include "runtime/buffer_facts.h"
#include "runtime/checks/launch_checker.h"
#include "support/kernel_printf.h"
#include "support/limits.h"

namespace weft {
namespace {

// A range has up to eight parts, in each of which all groups have one size. Bit d of a part's
// number says that it holds the last, smaller groups of dimension d.
constexpr unsigned partCount = 8;

// Returns the part's groups, unless it has none, and sets launch.localSize to their size.
std::optional<Box> selectPart(Launch& launch, unsigned part) {
  Box groups;
  for (unsigned d = 0; d < 3; ++d) {
    const size_t full = launch.enqueuedLocalSize[d];
    const size_t count = launch.groupCount[d];
    const size_t last = launch.globalSize[d] - (count - 1) * full;
    const size_t fullCount = last == full ? count : count - 1;
    const bool isEdge = part >> d & 1;
    groups.begin[d] = isEdge ? fullCount : 0;
    groups.end[d] = isEdge ? count : fullCount;
    if (groups.begin[d] == groups.end[d]) return std::nullopt;
    launch.localSize[d] = isEdge ? last : full;
  }
  return groups;
}

Launch describeLaunch(const NDRange& range, size_t localArgumentBytes) {
  Launch launch = {range.globalSize, range.globalOffset, range.localSize, range.localSize};
  for (unsigned d = 0; d < 3; ++d)
    launch.groupCount[d] = range.localSize[d] == 1
                               ? range.globalSize[d]
                               : (range.globalSize[d] - 1) / range.localSize[d] + 1;
  launch.dimensions = range.dimensions;
  launch.localArgumentBytes = localArgumentBytes;
  return launch;
}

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
  void chooseVariants(const KernelCode::Definition& definition, const Kernel& kernel);
  void addChecker(const Kernel& kernel);
  bool hasBriefPace() const;
  void run(Executor& executor, bool isBrief) const;
  ~Snapshot() { std::ranges::destroy(objects_); }

 private:
  Snapshot(const Kernel& kernel, const NDRange& range, size_t blockBytes, size_t objectsOffset);

  std::byte* argumentBlock() { return reinterpret_cast<std::byte*>(this + 1); }
  const std::byte* argumentBlock() const { return reinterpret_cast<const std::byte*>(this + 1); }

  Ref<KernelCode> code_;
  Launch launch_;
  std::array<const Variant*, partCount> variants_{};
  std::span<Ref<Memory>> objects_;
  std::unique_ptr<LaunchChecker> checker_;
  size_t blockBytes_;
  bool usesPrintf_ = false;
};

Snapshot::Owner Snapshot::take(const Kernel& kernel, const NDRange& range) {
  constexpr size_t reference = sizeof(Ref<Memory>);
  const KernelArguments& arguments = kernel.arguments();
  const size_t objectsOffset = (arguments.block().size() + reference - 1) / reference * reference;
  const size_t bytes = sizeof(Snapshot) + objectsOffset + arguments.objects().size() * reference;
  return Owner(new (allocateBlock(bytes)) Snapshot(kernel, range, bytes, objectsOffset));
}

Snapshot::Snapshot(const Kernel& kernel, const NDRange& range, size_t blockBytes,
                   size_t objectsOffset)
    : code_(kernel.code()),
      launch_(describeLaunch(range, kernel.arguments().alignedLocalBytes())),
      objects_(reinterpret_cast<Ref<Memory>*>(argumentBlock() + objectsOffset),
               kernel.arguments().objects().size()),
      blockBytes_(blockBytes) {
  std::ranges::copy(kernel.arguments().block(), argumentBlock());
  std::ranges::uninitialized_copy(kernel.arguments().objects(), objects_);
}

void Snapshot::chooseVariants(const KernelCode::Definition& definition, const Kernel& kernel) {
  usesPrintf_ = definition.info().usesPrintf;
  const auto [x, y, z] = launch_.globalSize;
  const BufferFacts buffers = examineBuffers(kernel, x * y * z);
  const VariantRequest request = {launch_,
                                  buffers.areSmall,
                                  kernel.arguments().imageWords(),
                                  buffers.areDistinct,
                                  buffers.vast,
                                  expectedNanoseconds(code_->pace, x * y * z)};
  for (unsigned part = 0; part < partCount; ++part) {
    if (!selectPart(launch_, part)) continue;
    variants_[part] = &definition.executable->variant(definition.index, request);
    // Such a kernel cannot tell the parts apart, so one call covers them all.
    if (variants_[part]->unit == Variant::Unit::workItem) break;
  }
}

void Snapshot::addChecker(const Kernel& kernel) {
  checker_ = std::make_unique<LaunchChecker>(kernel);
  checker_->attachTo(launch_);
}

bool Snapshot::hasBriefPace() const {
  const auto [x, y, z] = launch_.globalSize;
  return isBrief(code_->pace, x * y * z);
}

void Snapshot::run(Executor& executor, bool isBrief) const {
  std::optional<ProfiledSpan> span;
  if (isProfiling()) [[unlikely]]
    span.emplace(ProfileRecord{Activity::launch, code_->definitions.front().info().name,
                               launch_.globalSize, launch_.enqueuedLocalSize});
  Launch launch = launch_;
  for (unsigned part = 0; part < partCount; ++part) {
    const Variant* variant = variants_[part];
    if (!variant) continue;
    const Box groups = *selectPart(launch, part);
    const bool countsItems = variant->unit == Variant::Unit::workItem;
    const Box box = countsItems ? Box{{}, launch_.globalSize} : groups;
    const Variant code = checker_ ? checker_->guarded(*variant) : *variant;
    runKernel(executor, {code, argumentBlock(), launch, box, isBrief}, code_->pace);
    if (usesPrintf_) flushKernelPrintf();
  }
  if (checker_) checker_->finish(launch);
}

// A loop may take any time whatever it took before, or even wait for the host.
bool mayBeBrief(const Executor& executor, const KernelInfo& kernel) {
  return !executor.isPinned() && !kernel.hasLoop && !kernel.usesPrintf;
}

}  // namespace

Ref<Command> launchKernel(Queue& queue, cl_command_type type, const Kernel& kernel,
                          const NDRange& range) {
  Snapshot::Owner snapshot = Snapshot::take(kernel, range);
  const KernelCode::Definition& definition = kernel.definitionFor(queue.device());
  snapshot->chooseVariants(definition, kernel);
  if (settings().checks.any()) snapshot->addChecker(kernel);
  Executor& executor = queue.device().executor();
  const bool isBrief = mayBeBrief(executor, definition.info()) && snapshot->hasBriefPace();
  Ref<Command> command = makeCommand(
      queue, type,
      [&executor, isBrief, snapshot = std::move(snapshot)] { snapshot->run(executor, isBrief); });
  command->setBrief(isBrief);
  return command;
}

Ref<Command> recordKernel(Queue& queue, Kernel& kernel, const NDRange& range) {
  constexpr cl_command_type type = CL_COMMAND_NDRANGE_KERNEL;
  Snapshot::Owner snapshot = Snapshot::take(kernel, range);
  // A checker serves one launch. Here the snapshot only keeps the memory objects alive.
  if (settings().checks.any())
    return makeCommand(queue, type,
                       [&queue, kernel = Ref(kernel), range, snapshot = std::move(snapshot)] {
                         launchKernel(queue, type, *kernel, range)->replay();
                       });
  const KernelCode::Definition& definition = kernel.definitionFor(queue.device());
  snapshot->chooseVariants(definition, kernel);
  Executor& executor = queue.device().executor();
  return makeCommand(queue, type,
                     [&executor, isEligible = mayBeBrief(executor, definition.info()),
                      snapshot = std::move(snapshot)] {
                       snapshot->run(executor, isEligible && snapshot->hasBriefPace());
                     });
}

}  // namespace weft
