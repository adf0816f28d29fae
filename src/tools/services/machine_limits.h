// Measures what this machine can do, with kernels that run on the driver as any others do.
#pragma once

#include <CL/cl.h>

#include <map>
#include <string>

namespace weft {

class MachineLimits {
 public:
  // Throws if the driver cannot run them.
  MachineLimits();
  MachineLimits(const MachineLimits&) = delete;
  ~MachineLimits();

  // Of multiply-adds on floats, each of which is two operations.
  double floatOperationsPerNanosecond();
  // Of a copy that reads and writes about so many bytes in all, and so fits the same caches.
  double bytesPerNanosecond(double bytes);

 private:
  // The kernel gets two buffers, with a float for each work-item.
  double leastNanoseconds(const char* kernel, size_t workItems);

  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_program program_ = nullptr;
  std::map<std::pair<std::string, size_t>, double> measured_;
};

}  // namespace weft
