// Times a thousand small kernels on the first driver, enqueued one by one and replayed from a
// command buffer.
#include "session.h"

int main() {
  using namespace bench;
  constexpr int kernelCount = 1000;
  constexpr size_t items = 64;
  const Session session;
  cl_command_queue queue = session.queue;
  std::vector<int> counts(items);
  const size_t bytes = items * sizeof(int);
  cl_mem buffer = session.newBuffer(bytes);
  cl_kernel kernel = session.newKernel("count", buffer);

  int launches = 0;
  const auto report = [&](const char* name, const auto& enqueueAll) {
    const double time = medianMicroseconds([&] {
      enqueueAll();
      check(clFinish(queue));
      launches += kernelCount;
    });
    std::printf("%s: %.1f microseconds\n", name, time);
    std::fflush(stdout);
  };
  report("one by one", [&] {
    for (int i = 0; i < kernelCount; ++i) launch(queue, kernel, items);
  });

  const auto replay = LOOK_UP(session, clEnqueueCommandBufferKHR);
  check(replay ? CL_SUCCESS : CL_INVALID_OPERATION);
  const auto commands = create(LOOK_UP(session, clCreateCommandBufferKHR), 1, &queue, nullptr);
  for (int i = 0; i < kernelCount; ++i)
    check(LOOK_UP(session, clCommandNDRangeKernelKHR)(commands, nullptr, nullptr, kernel, 1,
                                                      nullptr, &items, nullptr, 0, nullptr, nullptr,
                                                      nullptr));
  check(LOOK_UP(session, clFinalizeCommandBufferKHR)(commands));
  report("replayed", [&] { check(replay(0, nullptr, commands, 0, nullptr, nullptr)); });

  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, counts.data(), 0, nullptr, nullptr));
  if (std::ranges::count(counts, launches) == items) return 0;
  std::fputs("The counts are wrong\n", stderr);
  return 1;
}
