// Work that shows whether the driver still serves a process.
#pragma once

#include <fmt/format.h>

#include "support/fixture.h"

namespace weft::test {

// Large enough to be shared among threads.
inline bool fillsABuffer(const Rig& rig, int value = 7) {
  const MemHandle buffer = rig.createBuffer(16 << 20);
  check(clEnqueueFillBuffer(rig.queue, buffer, &value, 4, 0, 16 << 20, 0, nullptr, nullptr));
  return rig.read<int>(buffer).back() == value;
}

inline bool runsAKernel(const Rig& rig, int value = 7) {
  std::vector<int> out(1 << 18);
  rig.run(fmt::format("kernel void k(global int* out) {{ out[get_global_id(0)] = {}; }}", value),
          {out.size()}, out);
  return out.front() == value && out.back() == value;
}

inline cl_int attemptContext(cl_device_type type) {
  return errorOf(clCreateContextFromType, nullptr, type, nullptr, nullptr);
}

}  // namespace weft::test
