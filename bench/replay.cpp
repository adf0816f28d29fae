// Times a thousand small kernels on the first driver, enqueued one by one and replayed from a
// command buffer.
#include <CL/cl_ext.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int kernelCount = 1000;
constexpr int rounds = 201;
constexpr size_t items = 64;

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "An OpenCL call failed with %d\n", status);
  std::exit(1);
}

template <class Function>
Function lookUp(cl_platform_id platform, const char* name) {
  void* address = clGetExtensionFunctionAddressForPlatform(platform, name);
  check(address ? CL_SUCCESS : CL_INVALID_OPERATION);
  return reinterpret_cast<Function>(address);
}

#define LOOK_UP(name) lookUp<name##_fn>(platform, #name)

template <class Work>
void report(const char* name, cl_command_queue queue, const Work& enqueueAll) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times(rounds);
  for (double& time : times) {
    const Clock::time_point start = Clock::now();
    enqueueAll();
    check(clFinish(queue));
    time = std::chrono::duration<double, std::micro>(Clock::now() - start).count();
  }
  std::ranges::sort(times);
  std::printf("%s: %.1f microseconds\n", name, times[rounds / 2]);
  std::fflush(stdout);
}

}  // namespace

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  const char* source = "kernel void count(global int* a) { a[get_global_id(0)] += 1; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "count", nullptr);
  std::vector<int> counts(items);
  const size_t bytes = items * sizeof(int);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, counts.data(), nullptr);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));

  report("one by one", queue, [&] {
    for (int i = 0; i < kernelCount; ++i)
      check(
          clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  });

  cl_command_buffer_khr commands = LOOK_UP(clCreateCommandBufferKHR)(1, &queue, nullptr, nullptr);
  for (int i = 0; i < kernelCount; ++i)
    check(LOOK_UP(clCommandNDRangeKernelKHR)(commands, nullptr, nullptr, kernel, 1, nullptr, &items,
                                             nullptr, 0, nullptr, nullptr, nullptr));
  check(LOOK_UP(clFinalizeCommandBufferKHR)(commands));
  const auto replay = LOOK_UP(clEnqueueCommandBufferKHR);
  report("replayed", queue, [&] { check(replay(0, nullptr, commands, 0, nullptr, nullptr)); });

  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, counts.data(), 0, nullptr, nullptr));
  if (std::ranges::count(counts, 2 * rounds * kernelCount) == items) return 0;
  std::fputs("The counts are wrong\n", stderr);
  return 1;
}
