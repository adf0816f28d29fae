// A set of CPUs. On Windows, a CPU's number is 64 times its processor group plus its place there.
#pragma once

#include <array>
#include <cstdint>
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
  // Both are nothing if the system refuses.
  static std::optional<CpuMask> ofThisThread();
  // On Linux, that of the main thread.
  static std::optional<CpuMask> ofProcess();

  bool has(unsigned cpu) const { return cpu < capacity && (words_[cpu / 64] >> cpu % 64 & 1); }
  void add(unsigned cpu) {
    if (cpu < capacity) words_[cpu / 64] |= uint64_t{1} << cpu % 64;
  }
  // In rising order.
  Cpus cpus() const;
  bool operator==(const CpuMask&) const = default;

  // Makes it the calling thread's affinity. False if the system refuses. Windows keeps a thread
  // within one processor group, so there the callers take turns among the mask's groups.
  bool apply() const;

 private:
  // The most that Linux can be built for. It refuses to fill a mask that is too small.
  static constexpr unsigned capacity = 8192;

  std::array<uint64_t, capacity / 64> words_{};
};

}  // namespace weft
