// The limits that control groups, of version 1 or 2, put on this process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace weft {

struct CgroupLimits {
  size_t cpus = SIZE_MAX;  // The quota of processor time, rounded up to whole CPUs.
  size_t memoryBytes = SIZE_MAX;
};

// `root` is the folder that holds proc and sys.
CgroupLimits readCgroupLimits(const std::string& root = "");

}  // namespace weft
