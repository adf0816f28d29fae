// The OpenCL call that a thread is in.
#pragma once

#include <atomic>

namespace weft {

// A copy of the setting that costs an entry point one load. The platform sets it as it is made.
inline constinit std::atomic<bool> hostChecksAreOn = false;
inline bool checksHost() { return hostChecksAreOn.load(std::memory_order_relaxed); }

struct CallSite {
  const char* function = "the driver";
  const void* caller = nullptr;  // In the application's code, if known.
};

// Spans an entry point that creates or frees something. Callbacks make them nest. The others are
// spared the cost, since a command's type names its call.
class HostCall {
 public:
  explicit HostCall(const char* function) {
    if (checksHost()) [[unlikely]]
      outer_ = enter(function);
  }
  HostCall(const HostCall&) = delete;
  ~HostCall() {
    if (outer_) [[unlikely]]
      enter(outer_);
  }

  // Walks the stack, which takes microseconds.
  static CallSite current();

 private:
  static const char* enter(const char* function) noexcept;

  const char* outer_ = nullptr;
};

}  // namespace weft
