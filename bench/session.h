// What the benchmarks of host calls share: a context on the first driver, two kernels and a timer.
// They are short programs, so objects live until the exit.
#pragma once

#include <CL/cl_ext.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <vector>

#define LOOK_UP(session, name) reinterpret_cast<name##_fn>((session).lookUp(#name))

namespace bench {

inline void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "An OpenCL call failed with %d\n", status);
  std::_Exit(1);
}

// For a function whose last parameter receives the error code.
auto create(auto function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  const auto result = function(arguments..., &status);
  check(status);
  return result;
}

inline void launch(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event after = nullptr,
                   cl_event* done = nullptr) {
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, after ? 1 : 0,
                               after ? &after : nullptr, done));
}

// Over a tenth of a second and at least five calls, after one that may compile.
inline double medianMicroseconds(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  work();
  std::vector<double> times;
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(100);
  for (Clock::time_point start; (start = Clock::now()) < end || times.size() < 5;) {
    work();
    times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

struct Session {
  Session() {
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    open();
  }

  void open() {
    context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    queue = newQueue();
  }

  // To the first of those with one compute unit each.
  void moveToSubDevice() {
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_uint count = 0;
    check(clCreateSubDevices(device, equally, 0, nullptr, &count));
    std::vector<cl_device_id> parts(count);
    check(clCreateSubDevices(device, equally, count, parts.data(), nullptr));
    device = parts.front();
    open();
  }

  bool isWeft() const {
    char name[256] = {};
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr));
    return std::string_view(name).starts_with("Weft");
  }

  // Null if the driver lacks it.
  void* lookUp(const char* name) const {
    return clGetExtensionFunctionAddressForPlatform(platform, name);
  }

  cl_command_queue newQueue() const {
    return create(clCreateCommandQueueWithProperties, context, device, nullptr);
  }

  // It holds zeros.
  cl_mem newBuffer(size_t bytes) const {
    std::vector<char> zeros(bytes);
    return create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, bytes, zeros.data());
  }

  cl_program program() const {
    const char* source = R"(
      kernel void count(global int* a) { a[get_global_id(0)] += 1; }
      kernel void loop(global uint* a, int trips) {
        uint x = a[get_global_id(0)];
        for (int i = 0; i < trips; ++i) x = x * x + i;
        a[get_global_id(0)] = x;
      })";
    cl_program built = create(clCreateProgramWithSource, context, 1, &source, nullptr);
    check(clBuildProgram(built, 0, nullptr, "", nullptr, nullptr));
    return built;
  }

  cl_kernel newKernel(const char* name, cl_mem buffer) const {
    cl_kernel kernel = create(clCreateKernel, program(), name);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    return kernel;
  }

  // These two have their arguments set for so many work-items.
  cl_kernel counter(size_t items) const { return newKernel("count", newBuffer(4 * items)); }
  cl_kernel looper(size_t items, cl_int trips) const {
    cl_kernel kernel = newKernel("loop", newBuffer(4 * items));
    check(clSetKernelArg(kernel, 1, sizeof trips, &trips));
    return kernel;
  }

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

}  // namespace bench
