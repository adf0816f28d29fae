// A range with the code that runs it.
#pragma once

#include "compiler/variants/executable.h"
#include "exec/ndrange.h"
#include "runtime/launch/nd_range.h"
#include "support/sizes.h"

namespace weft {

class LaunchChecker;

// What one run of the range works with.
struct RangeRun {
  Executor& executor;
  uint64_t context;  // As in Launch.
  const std::byte* arguments;
  Pace& pace;
  Sharing sharing;
  LaunchChecker* checker;    // Null unless in checked mode.
  KernelInstance* instance;  // Null unless the kernel enqueues.
};

class PreparedRange {
 public:
  PreparedRange(const NDRange& range, size_t localArgumentBytes);

  const Launch& launch() const { return launch_; }
  size_t workItems() const { return volume(launch_.globalSize); }

  // `kernel` is as for PortableProgram::kernelAt, and `request` is about launch().
  void chooseVariants(Executable& executable, size_t kernel, const VariantRequest& request);
  void run(const RangeRun& run) const;

 private:
  // A range has up to eight parts, in each of which all groups have one size. Bit d of a part's
  // number says that it holds the last, smaller groups of dimension d.
  static constexpr unsigned partCount = 8;

  Launch launch_;
  std::array<TunedVariant*, partCount> variants_{};
  bool usesPrintf_ = false;
  bool waits_ = false;
};

}  // namespace weft
