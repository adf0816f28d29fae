// Watches one launch in checked mode.
#pragma once

#include <thread>

#include "runtime/checks/early_reports.h"
#include "runtime/checks/group_watch.h"
#include "runtime/checks/known_memory.h"
#include "runtime/host_checks/command_trace.h"

namespace weft {

class LaunchChecker final : public Watcher {
 public:
  // Notes how far the kernel's arguments reach now.
  explicit LaunchChecker(const Kernel& kernel);
  LaunchChecker(const LaunchChecker& ancestor, const KernelInfo& block,
                const KernelArguments& arguments);

  // Has the launch's code report to this.
  void attachTo(Launch& launch);
  // The variant with an entry that can leave a kernel which faults without end.
  Variant guarded(Variant variant);
  // Once the launch has run: sends each report that is new to the process. Under
  // WEFT_CHECK_STOP, fails with CL_OUT_OF_RESOURCES if there was an error.
  void finish();

  const MemoryRange& memoryAround(uintptr_t address) const noexcept override {
    return memory_.around(address);
  }
  void refused(const CheckVisit& visit, const CheckedAccess& access) noexcept override;
  void faulted(const CheckVisit& visit, Fault fault, const FaultValues& values) noexcept override;
  void looped(const CheckVisit& visit, uint64_t trips, uint64_t interval) noexcept override;
  const uint8_t* flagsOfLocal(const CheckVisit& visit, uintptr_t address,
                              uint64_t bytes) noexcept override;
  void accessed(const AccessedLanes& lanes) noexcept override;
  void reachedBarrier(const CheckLanes& lanes, uint64_t fenceFlags) noexcept override;
  uint64_t startedCopy(const CheckVisit& visit, uint64_t digest, uint64_t event) noexcept override;
  void awaited(const CheckVisit& visit, uint64_t event) noexcept override;

 private:
  WEFT_KERNEL_ABI static void enter(const std::byte* arguments, const Launch* launch,
                                    const Box* box, std::byte* scratch);
  // Returns the headline of the first that is to fail the launch, if any.
  std::string sendFindings(void (*stop)());
  template <class Work>
  void withWatch(Work work) noexcept;

  const KernelInfo& info_;
  ErrorSink errors_;
  uint64_t serial_;
  KnownMemory memory_;
  CommandTrace* command_ = nullptr;  // If the checks of host calls want its accesses.
  KernelEntry entry_ = nullptr;
  std::atomic<bool> isAbandoned_ = false;
  Launch launch_{};
  Findings findings_{info_.name, [this] { early_.noteFinding(); }};
  Shadow shadow_;
  std::mutex watchesMutex_;
  std::map<std::thread::id, GroupWatch> watches_;
  // Last, since its thread uses the others.
  EarlyReports early_{[this](void (*stop)()) { sendFindings(stop); }, info_.isForDebugger};
};

}  // namespace weft
