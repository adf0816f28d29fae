#include "runtime/checks/launch_checker.h"

#include "os/plain_jump.h"
#include "runtime/reports/publish.h"
#include "runtime/reports/report_text.h"
#include "support/sanitizers.h"

namespace weft {
namespace {

std::atomic<uint64_t> lastSerial = 0;

// A search that runs off its buffer reads zeros for ever.
constexpr uint64_t mostRefusals = 1 << 22;

// The call of generated code that this thread is in.
struct Running {
  std::jmp_buf wayOut;
  uint64_t refusals = 0;
};
thread_local Running* running = nullptr;

Fault reasonForRefusing(const CheckSite& site, const CheckedAccess& access) {
  if (access.bytes > access.objectBytes ||
      static_cast<uint64_t>(access.offset) > access.objectBytes - access.bytes)
    return Fault::outOfBounds;
  return access.address % site.alignment == 0 ? Fault::readOnly : Fault::misaligned;
}

// Only the lowest and the highest address count.
void noteSpans(CommandTrace& command, const Shadow& shadow) {
  for (Operand& operand : command.operands) {
    const std::span<const std::byte> area(operand.area.bytes.start, operand.area.region[0]);
    operand.noteTouched(Operand::Use::read, shadow.spanOf(&ShadowChunk::reads, area));
    operand.noteTouched(Operand::Use::write, shadow.spanOf(&ShadowChunk::writes, area));
    operand.noteTouched(Operand::Use::atomic, shadow.spanOf(&ShadowChunk::atomics, area));
  }
}

}  // namespace

LaunchChecker::LaunchChecker(const Kernel& kernel)
    : info_(kernel.info()),
      errors_(kernel.context().errors()),
      serial_(++lastSerial),
      memory_(kernel) {}

LaunchChecker::LaunchChecker(const LaunchChecker& ancestor, const KernelInfo& block,
                             const KernelArguments& arguments)
    : info_(block),
      errors_(ancestor.errors_),
      serial_(++lastSerial),
      memory_(ancestor.memory_, arguments) {}

void LaunchChecker::attachTo(Launch& launch) {
  memory_.catchUp();
  launch.extents = memory_.extents();
  launch.watcher = this;
  launch_ = launch;
  if (CommandTrace* own = CommandTrace::running; own && own->wantsAccesses) command_ = own;
}

Variant LaunchChecker::guarded(Variant variant) {
  entry_ = std::exchange(variant.entry, enter);
  return variant;
}

// Generated code has nothing to unwind.
// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
WEFT_CALLS_GENERATED_CODE WEFT_KERNEL_ABI void LaunchChecker::enter(const std::byte* arguments,
                                                                    const Launch* launch,
                                                                    const Box* box,
                                                                    std::byte* scratch) {
  auto& checker = *static_cast<LaunchChecker*>(launch->watcher);
  Running call;
  running = &call;
  if (WEFT_PLAIN_SETJMP(call.wayOut) == 0) {
    if (!checker.isAbandoned_) checker.entry_(arguments, launch, box, scratch);
  } else {
    checker.isAbandoned_ = true;
  }
  running = nullptr;
}

// Nothing may be thrown through generated code.
template <class Work>
void LaunchChecker::withWatch(Work work) noexcept {
  thread_local std::pair<uint64_t, GroupWatch*> last;
  try {
    if (last.first != serial_) {
      const std::scoped_lock lock(watchesMutex_);
      const auto entry = watches_.try_emplace(std::this_thread::get_id(), settings().checks,
                                              info_.seesGroups, memory_, shadow_, findings_);
      last = {serial_, &entry.first->second};
    }
    work(*last.second);
  } catch (const std::bad_alloc&) {
    findings_.noteIncomplete();
  }
}

void LaunchChecker::refused(const CheckVisit& visit, const CheckedAccess& access) noexcept {
  withWatch([&](GroupWatch& watch) {
    watch.report(visit, {reasonForRefusing(*visit.site, access), visit.site, visit.item(), access});
  });
  if (++running->refusals > mostRefusals) std::longjmp(running->wayOut, 1);
}

void LaunchChecker::looped(const CheckVisit& visit, uint64_t trips, uint64_t interval) noexcept {
  bool isOverdue = false;
  withWatch([&](GroupWatch& watch) { isOverdue = watch.isOverdue(visit, trips, interval); });
  if (isOverdue) findings_.add({Fault::endlessLoop, visit.site, visit.item()});
  if (isOverdue || isAbandoned_) std::longjmp(running->wayOut, 1);
}

const uint8_t* LaunchChecker::flagsOfLocal(const CheckVisit& visit, uintptr_t address,
                                           uint64_t bytes) noexcept {
  const uint8_t* flags = nullptr;
  withWatch([&](GroupWatch& watch) { flags = watch.flagsOfLocal(visit, address, bytes); });
  if (!flags) std::longjmp(running->wayOut, 1);
  return flags;
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

void LaunchChecker::faulted(const CheckVisit& visit, Fault fault,
                            const FaultValues& values) noexcept {
  Finding finding = {.kind = fault, .site = visit.site, .item = visit.item(), .values = values};
  // The place to mend is where the value was read.
  if (const auto tag = static_cast<uint32_t>(values[0]);
      fault == Fault::uninitialized && tag != UINT32_MAX) {
    finding.otherSite = std::exchange(finding.site, visit.site->sibling(tag - 1));
    finding.otherItem = finding.item;
  }
  withWatch([&](GroupWatch& watch) { watch.report(visit, finding); });
}

void LaunchChecker::accessed(const AccessedLanes& lanes) noexcept {
  withWatch([&](GroupWatch& watch) { watch.accessed(lanes); });
}

uint64_t LaunchChecker::startedCopy(const CheckVisit& visit, uint64_t digest,
                                    uint64_t event) noexcept {
  uint64_t own = 1;
  withWatch([&](GroupWatch& watch) { own = watch.copiesOf(visit).start(visit, digest, event); });
  return own;
}

void LaunchChecker::awaited(const CheckVisit& visit, uint64_t event) noexcept {
  withWatch([&](GroupWatch& watch) { watch.copiesOf(visit).await(visit, event); });
}

void LaunchChecker::reachedBarrier(const CheckLanes& lanes, uint64_t fenceFlags) noexcept {
  withWatch([&](GroupWatch& watch) { watch.reachedBarrier(lanes, fenceFlags); });
}

std::string LaunchChecker::sendFindings(void (*stop)()) {
  std::string firstFailure;
  for (const Report& report : findings_.reports(launch_, info_.seesGroups))
    if (publish(report, errors_, stop) && firstFailure.empty()) firstFailure = headlineOf(report);
  return firstFailure;
}

void LaunchChecker::finish() {
  if (!isAbandoned_)
    for (auto& [thread, watch] : watches_) watch.finish();
  early_.end();
  if (command_) noteSpans(*command_, shadow_);
  const std::string firstFailure = sendFindings(stopInDebugger);
  require(firstFailure.empty(), CL_OUT_OF_RESOURCES,
          "checked mode found a fault in kernel '{}': {}", info_.name, firstFailure);
}

}  // namespace weft
