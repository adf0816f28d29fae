// Watches one launch in checked mode.
#pragma once

#include <thread>

#include "runtime/checks/group_watch.h"
#include "runtime/kernel.h"

namespace weft {

class LaunchChecker final : public Watcher {
 public:
  // Notes how far the kernel's arguments reach now.
  explicit LaunchChecker(const Kernel& kernel);

  // Has the launch's code report to this.
  void attachTo(Launch& launch);
  // Once the launch has run: sends each report that is new to the process, and fails with
  // CL_OUT_OF_RESOURCES if there was any fault.
  void finish(const Launch& launch);

  void refused(const CheckVisit& visit, const CheckedAccess& access) noexcept override;
  void accessed(const CheckVisit& visit, const CheckedAccess& access) noexcept override;
  void reachedBarrier(const CheckVisit& visit, uint64_t fenceFlags) noexcept override;

 private:
  template <class Work>
  void withWatch(Work work) noexcept;

  const KernelInfo& info_;
  ErrorSink errors_;
  uint64_t serial_;
  std::vector<ArgumentExtent> extents_;
  Findings findings_;
  Shadow shadow_;
  std::mutex watchesMutex_;
  std::map<std::thread::id, GroupWatch> watches_;
};

}  // namespace weft
