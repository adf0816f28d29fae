// A set of CPUs, in the forms that Linux takes and gives.
#pragma once

#include <sched.h>

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace weft {

using Cpus = std::vector<unsigned>;

class CpuMask {
 public:
  explicit CpuMask(std::span<const unsigned> cpus = {});
  // From a list such as "0-3,8", up to the first thing that does not belong in one.
  static CpuMask ofList(std::string_view list);
  // The affinity of a thread, where zero is the calling one. Nothing if the system refuses.
  static std::optional<CpuMask> ofThread(pid_t thread);

  bool has(unsigned cpu) const { return CPU_ISSET_S(cpu, sizeof sets_, sets_); }
  // In rising order.
  Cpus cpus() const;
  bool operator==(const CpuMask& other) const {
    return CPU_EQUAL_S(sizeof sets_, sets_, other.sets_);
  }

  // Makes it the calling thread's affinity. False if the system refuses.
  bool apply() const { return sched_setaffinity(0, sizeof sets_, sets_) == 0; }

 private:
  // The most that Linux can be built for. It refuses to fill a mask that is too small.
  static constexpr unsigned capacity = 8192;

  void add(unsigned cpu) { CPU_SET_S(cpu, sizeof sets_, sets_); }

  cpu_set_t sets_[capacity / CPU_SETSIZE] = {};
};

}  // namespace weft
