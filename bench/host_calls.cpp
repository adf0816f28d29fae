// Times each family of host calls on the first driver. Those that could depend on the number of
// live objects are timed among 100 and among 10,000. An argument selects the cases that contain it.
#include <oneapi/tbb/task_arena.h>

#include <array>
#include <string>
#include <thread>

#include "api/command_buffer_calls.h"
#include "session.h"

namespace {

using namespace bench;
using Work = std::function<void()>;

std::string filter;

// `work` makes `calls` of them. `prepare` returns it, or nothing if the driver lacks the feature.
void report(const std::string& name, int calls, const std::function<Work(Session&)>& prepare) {
  if (name.find(filter) == std::string::npos) return;
  Session session;
  if (const Work work = prepare(session))
    std::printf("%-36s %10.3f\n", name.c_str(), medianMicroseconds(work) / calls);
  else
    std::printf("%-36s %10s\n", name.c_str(), "-");
  std::fflush(stdout);
}

// `step` makes one call, which is repeated so that reading the clock does not count.
Work hundredTimes(const Session& session, const Work& step) {
  return [&session, step] {
    for (int i = 0; i < 100; ++i) step();
    check(clFinish(session.queue));
  };
}

Work launchAndWait(cl_command_queue queue, cl_kernel kernel, size_t items) {
  return [=] {
    launch(queue, kernel, items);
    check(clFinish(queue));
  };
}

// Each launch waits for the one before, which is in the other queue.
Work chainOverTwoQueues(Session& s, cl_kernel kernel) {
  return [kernel, queues = std::array{s.queue, s.newQueue()}] {
    cl_event last = nullptr;
    for (int hop = 0; hop < 1000; ++hop) {
      cl_event before = last;
      launch(queues[hop % 2], kernel, 64, before, &last);
      if (before) check(clReleaseEvent(before));
    }
    check(clFlush(queues[0]));
    check(clWaitForEvents(1, &last));
    check(clReleaseEvent(last));
  };
}

void timeLaunches() {
  report("set an argument", 100, [](Session& s) {
    return hundredTimes(s, [kernel = s.counter(64), buffer = s.newBuffer(256)] {
      check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    });
  });
  report("launch and wait", 1,
         [](Session& s) { return launchAndWait(s.queue, s.counter(64), 64); });
  report("launch, 100 at a time", 100, [](Session& s) {
    return hundredTimes(s, [&s, kernel = s.counter(64)] { launch(s.queue, kernel, 64); });
  });
  report("launch on a sub-device", 1, [](Session& s) {
    s.moveToSubDevice();
    return launchAndWait(s.queue, s.counter(64), 64);
  });
  report("launch a loop on a sub-device", 1, [](Session& s) {
    s.moveToSubDevice();
    return launchAndWait(s.queue, s.looper(64, 1), 64);
  });
  report("event chain, each hop", 1000,
         [](Session& s) { return chainOverTwoQueues(s, s.counter(64)); });
  report("event chain of loops, each hop", 1000,
         [](Session& s) { return chainOverTwoQueues(s, s.looper(64, 1)); });
  report("launch and poll", 1, [](Session& s) {
    return [&s, kernel = s.looper(64, 1)] {
      cl_event done = nullptr;
      launch(s.queue, kernel, 64, nullptr, &done);
      check(clFlush(s.queue));
      for (cl_int status = CL_QUEUED; status > CL_COMPLETE;)
        check(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                             nullptr));
      check(clReleaseEvent(done));
    };
  });
}

void timeTransfers() {
  report("read 4 KiB", 1, [](Session& s) {
    return [&s, buffer = s.newBuffer(4096), host = std::vector<char>(4096)]() mutable {
      check(clEnqueueReadBuffer(s.queue, buffer, CL_TRUE, 0, host.size(), host.data(), 0, nullptr,
                                nullptr));
    };
  });
  report("read 2 million rows of 16 bytes", 1, [](Session& s) {
    constexpr size_t rows = 2'000'000;
    return [&s, buffer = s.newBuffer(32 * rows), host = std::vector<char>(16 * rows)]() mutable {
      const size_t origin[3] = {};
      const size_t region[3] = {16, rows, 1};
      check(clEnqueueReadBufferRect(s.queue, buffer, CL_TRUE, origin, origin, region, 32, 0, 16, 0,
                                    host.data(), 0, nullptr, nullptr));
    };
  });
  for (const size_t kilobytes : {20, 100, 300})
    report("create and write " + std::to_string(kilobytes) + " KB", 1000, [=](Session& s) {
      return [&s, host = std::vector<char>(1000 * kilobytes, 1)] {
        std::vector<cl_mem> buffers(1000);
        for (cl_mem& buffer : buffers) {
          buffer = create(clCreateBuffer, s.context, 0, host.size(), nullptr);
          check(clEnqueueWriteBuffer(s.queue, buffer, CL_FALSE, 0, host.size(), host.data(), 0,
                                     nullptr, nullptr));
        }
        check(clFinish(s.queue));
        for (cl_mem buffer : buffers) check(clReleaseMemObject(buffer));
      };
    });
}

void* map(const Session& s, cl_mem buffer, size_t offset) {
  return create(clEnqueueMapBuffer, s.queue, buffer, CL_TRUE, CL_MAP_WRITE, offset, 64, 0, nullptr,
                nullptr);
}

Work mapAndUnmap(Session& s, size_t live) {
  cl_mem buffer = s.newBuffer(64 * (live + 1));
  for (size_t i = 0; i <= live; ++i)
    if (i != live / 2) map(s, buffer, 64 * i);
  return hundredTimes(s, [&s, buffer, live] {
    void* pointer = map(s, buffer, 64 * (live / 2));
    check(clEnqueueUnmapMemObject(s.queue, buffer, pointer, 0, nullptr, nullptr));
  });
}

// Each of the live ones is mapped.
Work makeSubBuffer(Session& s, size_t live) {
  const auto make = [parent = s.newBuffer(1024 * (live + 1))](size_t i) {
    const cl_buffer_region region = {1024 * i, 1024};
    return create(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  for (size_t i = 0; i < live; ++i) map(s, make(i), 0);
  return hundredTimes(s, [=] { check(clReleaseMemObject(make(live))); });
}

Work makeBuffer(Session& s, size_t live) {
  for (size_t i = 0; i < live; ++i) s.newBuffer(256);
  return hundredTimes(
      s, [&s] { check(clReleaseMemObject(create(clCreateBuffer, s.context, 0, 256, nullptr))); });
}

Work makeKernel(Session& s, size_t live) {
  const auto make = [program = s.program()] { return create(clCreateKernel, program, "count"); };
  for (size_t i = 0; i < live; ++i) make();
  return hundredTimes(s, [=] { check(clReleaseKernel(make())); });
}

Work useSvm(Session& s, size_t live) {
  for (size_t i = 0; i < live; ++i) clSVMAlloc(s.context, CL_MEM_READ_WRITE, 256, 0);
  return hundredTimes(s, [&s, kernel = s.counter(64)] {
    void* pointer = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 256, 0);
    check(clSetKernelArgSVMPointer(kernel, 0, pointer));
    launchAndWait(s.queue, kernel, 64)();
    clSVMFree(s.context, pointer);
  });
}

Work useEvent(Session& s, size_t live) {
  const auto make = [&s] {
    cl_event event = create(clCreateUserEvent, s.context);
    check(clSetEventCallback(event, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
    return event;
  };
  for (size_t i = 0; i < live; ++i) make();
  return hundredTimes(s, [=] {
    cl_event event = make();
    check(clSetUserEventStatus(event, CL_COMPLETE));
    check(clReleaseEvent(event));
  });
}

// Leaves commands in a queue of their own, behind an event that is never set.
void holdCommands(Session& s, size_t count) {
  cl_event gate = create(clCreateUserEvent, s.context);
  cl_command_queue queue = s.newQueue();
  for (size_t i = 0; i < count; ++i) check(clEnqueueMarkerWithWaitList(queue, 1, &gate, nullptr));
}

Work launchBesideQueues(Session& s, size_t live) {
  for (size_t i = 0; i < live; ++i) holdCommands(s, 1);
  return hundredTimes(s, launchAndWait(s.queue, s.looper(1 << 14, 1), 1 << 14));
}

Work freeBlocking(Session& s, size_t live) {
  const auto allocate = LOOK_UP(s, clHostMemAllocINTEL);
  const auto free = LOOK_UP(s, clMemBlockingFreeINTEL);
  // Other drivers may wait for every command of the context.
  if (!free || !s.isWeft()) return {};
  holdCommands(s, live);
  return hundredTimes(
      s, [=, &s] { check(free(s.context, create(allocate, s.context, nullptr, 64, 0))); });
}

Work updateLaunch(Session& s, size_t live, bool replays) {
  const auto update = reinterpret_cast<decltype(&weft::clUpdateMutableCommandsKHR)>(
      s.lookUp("clUpdateMutableCommandsKHR"));
  if (!update) return {};
  const cl_command_buffer_properties_khr properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                                         CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
  const auto commands = LOOK_UP(s, clCreateCommandBufferKHR)(1, &s.queue, properties, nullptr);
  if (!commands) return {};
  const auto record = LOOK_UP(s, clCommandNDRangeKernelKHR);
  cl_kernel kernel = s.counter(64);
  const size_t items = 64;
  const cl_ulong fields[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR,
                             CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, 0};
  cl_mutable_command_khr last = nullptr;
  for (size_t i = 0; i < live; ++i)
    if (record(commands, nullptr, fields, kernel, 1, nullptr, &items, &items, 0, nullptr, nullptr,
               &last) != CL_SUCCESS)
      return {};
  check(LOOK_UP(s, clFinalizeCommandBufferKHR)(commands));
  const auto replay = LOOK_UP(s, clEnqueueCommandBufferKHR);
  return hundredTimes(s, [=, &s, buffer = s.newBuffer(256)] {
    const cl_mutable_dispatch_arg_khr argument = {0, sizeof(cl_mem), &buffer};
    const weft::DispatchConfig config = {
        .command = last, .argumentCount = 1, .arguments = &argument};
    const cl_uint type = weft::DispatchConfig::type;
    const void* address = &config;
    check(update(commands, 1, &type, &address));
    if (!replays) return;
    check(replay(0, nullptr, commands, 0, nullptr, nullptr));
    check(clFinish(s.queue));
  });
}

void timeAmongLiveObjects() {
  const std::pair<std::string, Work (*)(Session&, size_t)> cases[] = {
      {"map and unmap", mapAndUnmap},
      {"create a buffer", makeBuffer},
      {"create a sub-buffer", makeSubBuffer},
      {"create a kernel", makeKernel},
      {"allocate and use SVM", useSvm},
      {"user event and callback", useEvent},
      {"launch beside queues", launchBesideQueues},
      {"blocking free", freeBlocking},
      {"update a recorded launch",
       [](Session& s, size_t live) { return updateLaunch(s, live, false); }}};
  for (const auto& entry : cases)
    for (const size_t live : {100, 10'000})
      report(entry.first + ", of " + std::to_string(live), 100,
             [&](Session& s) { return entry.second(s, live); });
  report("update and replay one launch", 100, [](Session& s) { return updateLaunch(s, 1, true); });
}

// It comes last, since the application's workers never wake again.
void timeBesideTbb() {
  const auto longKernel = [](Session& s) {
    return launchAndWait(s.queue, s.looper(1 << 14, 2000), 1 << 14);
  };
  report("long kernel", 1, longKernel);
  report("long kernel, TBB's workers asleep", 1, [&](Session& s) {
    for (int i = 1; i < tbb::this_task_arena::max_concurrency(); ++i)
      tbb::this_task_arena::enqueue([] { std::this_thread::sleep_for(std::chrono::hours(1)); });
    return longKernel(s);
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) filter = argv[1];
  timeLaunches();
  timeTransfers();
  timeAmongLiveObjects();
  timeBesideTbb();
  std::_Exit(0);  // A driver might wait for the commands that were left blocked.
}
