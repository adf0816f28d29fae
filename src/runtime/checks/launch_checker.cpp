#include "runtime/checks/launch_checker.h"

#include "runtime/checks/publish.h"

namespace weft {
namespace {

std::atomic<uint64_t> lastSerial = 0;

ArgumentExtent extentOf(const Kernel& kernel, size_t index) {
  const ArgumentInfo& argument = kernel.info().arguments[index];
  const KernelArguments& values = kernel.arguments();
  if (argument.kind == ArgumentKind::localPointer)
    return {0, values.localBytes(index), values.localBytes(index)};
  if (argument.kind != ArgumentKind::globalPointer &&
      argument.kind != ArgumentKind::constantPointer)
    return {};
  if (const Memory* buffer = values.objects()[index])
    return {0, buffer->size(), buffer->flags() & CL_MEM_READ_ONLY ? 0 : buffer->size()};

  const auto* pointer = static_cast<const std::byte*>(values.pointerAt(index));
  if (!pointer) return {};
  const std::span<std::byte> allocation = kernel.context().svm().find(pointer);
  if (allocation.empty()) return unknownExtent;
  return {static_cast<uint64_t>(pointer - allocation.data()), allocation.size(), allocation.size()};
}

Finding::Kind reasonForRefusing(const CheckSite& site, const CheckedAccess& access) {
  if (access.bytes > access.objectBytes ||
      static_cast<uint64_t>(access.offset) > access.objectBytes - access.bytes)
    return Finding::Kind::outOfBounds;
  return site.writes() && access.offset % site.alignment == 0 ? Finding::Kind::readOnly
                                                              : Finding::Kind::misaligned;
}

}  // namespace

LaunchChecker::LaunchChecker(const Kernel& kernel)
    : info_(kernel.info()), errors_(kernel.context().errors()), serial_(++lastSerial) {
  for (size_t index = 0; index < info_.arguments.size(); ++index)
    extents_.push_back(extentOf(kernel, index));
}

void LaunchChecker::attachTo(Launch& launch) {
  launch.extents = extents_.data();
  launch.watcher = this;
}

// Nothing may be thrown through generated code.
template <class Work>
void LaunchChecker::withWatch(Work work) noexcept {
  thread_local std::pair<uint64_t, GroupWatch*> last;
  try {
    if (last.first != serial_) {
      const std::scoped_lock lock(watchesMutex_);
      const auto entry = watches_.try_emplace(std::this_thread::get_id(), settings().checks,
                                              info_.seesGroups, shadow_, findings_);
      last = {serial_, &entry.first->second};
    }
    work(*last.second);
  } catch (const std::bad_alloc&) {
    findings_.noteIncomplete();
  }
}

void LaunchChecker::refused(const CheckVisit& visit, const CheckedAccess& access) noexcept {
  withWatch([&](const GroupWatch& watch) {
    if (!watch.isLost(visit))
      findings_.add({reasonForRefusing(*visit.site, access), visit.site,
                     visit.first + visit.inGroup, access});
  });
}

void LaunchChecker::accessed(const CheckVisit& visit, const CheckedAccess& access) noexcept {
  withWatch([&](GroupWatch& watch) { watch.accessed(visit, access); });
}

void LaunchChecker::reachedBarrier(const CheckVisit& visit, uint64_t fenceFlags) noexcept {
  withWatch([&](GroupWatch& watch) { watch.reachedBarrier(visit, fenceFlags); });
}

void LaunchChecker::finish(const Launch& launch) {
  for (auto& [thread, watch] : watches_) watch.closeBarrier();
  const std::vector<Report> reports = findings_.reports(info_.name, launch, info_.seesGroups);
  for (const Report& report : reports) publishOnce(report, errors_);
  if (!reports.empty())
    fail(CL_OUT_OF_RESOURCES, "checked mode found {} in kernel '{}', starting with {}",
         reports.size() == 1 ? "a fault" : fmt::format("{} faults", reports.size()), info_.name,
         reports.front().headline);
}

}  // namespace weft
