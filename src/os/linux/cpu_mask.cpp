#include "os/cpu_mask.h"

#include <sched.h>
#include <unistd.h>

namespace weft {
namespace {

bool readAffinity(pid_t thread, std::span<uint64_t> words) {
  return sched_getaffinity(thread, words.size_bytes(),
                           reinterpret_cast<cpu_set_t*>(words.data())) == 0;
}

}  // namespace

std::optional<CpuMask> CpuMask::ofThisThread() {
  CpuMask mask;
  return readAffinity(0, mask.words_) ? std::optional(mask) : std::nullopt;
}

std::optional<CpuMask> CpuMask::ofProcess() {
  CpuMask mask;
  return readAffinity(getpid(), mask.words_) ? std::optional(mask) : std::nullopt;
}

bool CpuMask::apply() const {
  return sched_setaffinity(0, sizeof words_, reinterpret_cast<const cpu_set_t*>(words_.data())) ==
         0;
}

}  // namespace weft
