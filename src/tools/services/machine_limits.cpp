#include "tools/services/machine_limits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "os/cpu_topology.h"
#include "support/error.h"
#include "support/error_names.h"
#include "tools/services/available_device.h"

namespace weft {
namespace {

constexpr int trips = 1024;
constexpr int chains = 6;
constexpr const char* source = R"(
kernel void copy(global float* to, global float* from) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void multiplyAdd(global float* to, global float* from) {
  float x = from[get_global_id(0)], sums[CHAINS], total = 0;
  for (int i = 0; i < CHAINS; ++i) sums[i] = x + i;
  for (int trip = 0; trip < TRIPS; ++trip) {
    #pragma unroll
    for (int i = 0; i < CHAINS; ++i) sums[i] = mad(sums[i], 0.5f, 1.5f);
  }
  for (int i = 0; i < CHAINS; ++i) total += sums[i];
  to[get_global_id(0)] = total;
})";

void requireSuccess(cl_int status) {
  require(status == CL_SUCCESS, status, "the machine's limits cannot be measured: {}",
          errorName(status));
}

}  // namespace

MachineLimits::MachineLimits() {
  cl_device_id device = availableDevice();
  context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  queue_ = clCreateCommandQueueWithProperties(context_, device, timed, nullptr);
  const char* text = source;
  program_ = clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
  const std::string options = fmt::format("-DTRIPS={} -DCHAINS={}", trips, chains);
  requireSuccess(clBuildProgram(program_, 0, nullptr, options.c_str(), nullptr, nullptr));
}

MachineLimits::~MachineLimits() {
  clReleaseProgram(program_);
  clReleaseCommandQueue(queue_);
  clReleaseContext(context_);
}

double MachineLimits::floatOperationsPerNanosecond() {
  const size_t workItems = size_t{8192} * cpuTopology().concurrency;
  return 2.0 * trips * chains * workItems / leastNanoseconds("multiplyAdd", workItems);
}

double MachineLimits::bytesPerNanosecond(double bytes) {
  constexpr size_t bytesOfItem = 2 * sizeof(float);
  // Beyond the caches, the rate no longer depends on the size.
  const double most = std::min(4 * cpuTopology().cacheBytes, cpuTopology().memoryBytes / 8);
  const size_t workItems =
      std::bit_floor<size_t>(std::max(std::min(bytes, most) / bytesOfItem, 1024.0));
  return bytesOfItem * workItems / leastNanoseconds("copy", workItems);
}

double MachineLimits::leastNanoseconds(const char* name, size_t workItems) {
  const auto [known, isNew] = measured_.try_emplace({name, workItems}, INFINITY);
  if (!isNew) return known->second;
  cl_kernel kernel = clCreateKernel(program_, name, nullptr);
  std::array<cl_mem, 2> buffers{};
  for (cl_uint index = 0; cl_mem& buffer : buffers) {
    constexpr float one = 1;
    const size_t bytes = workItems * sizeof(one);
    buffer = clCreateBuffer(context_, 0, bytes, nullptr, nullptr);
    requireSuccess(
        clEnqueueFillBuffer(queue_, buffer, &one, sizeof(one), 0, bytes, 0, nullptr, nullptr));
    clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffer);
  }
  constexpr int launches = 16;
  for (int i = 0; i < launches; ++i) {
    cl_event event = nullptr;
    requireSuccess(clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &workItems, nullptr, 0,
                                          nullptr, &event));
    requireSuccess(clWaitForEvents(1, &event));
    const auto timeOf = [&](cl_profiling_info moment) {
      cl_ulong time = 0;
      clGetEventProfilingInfo(event, moment, sizeof(time), &time, nullptr);
      return time;
    };
    const double time = timeOf(CL_PROFILING_COMMAND_END) - timeOf(CL_PROFILING_COMMAND_START);
    known->second = std::min(known->second, std::max(time, 1.0));
    clReleaseEvent(event);
  }
  for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  return known->second;
}

}  // namespace weft
