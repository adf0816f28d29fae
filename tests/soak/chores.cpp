#include "chores.h"

#include <fmt/core.h>

#include <atomic>
#include <thread>

namespace weft::test {
namespace {

// Each work-item gets ADDED plus the global id of its mirror image in the group.
constexpr const char* mirrorSource = R"(
  kernel void mirror(global int* out) {
    local int ids[64];
    ids[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = ids[get_local_size(0) - 1 - get_local_id(0)] + ADDED;
  })";

constexpr const char* sharedSource = R"(
  kernel void count(global int* total) { atomic_inc(total); }
  kernel void paint(write_only image2d_t image, int value) {
    write_imagei(image, (int2)(get_global_id(0), get_global_id(1)), value);
  })";

void expect(bool isRight) {
  if (!isRight) throw std::runtime_error("a result is wrong");
}

void runMirror(const Rig& rig, cl_program program, int added, size_t groups = 4) {
  const int size = 1 << added % 7;
  std::vector<int> out(groups * size);
  rig.run(KernelHandle(create(clCreateKernel, program, "mirror")), {out.size(), size}, out);
  expect(out.front() == size - 1 + added && out.back() == std::ssize(out) - size + added);
}

void buildAndLaunch(const Shared& shared, int number) {
  const ProgramHandle program =
      shared.rig.buildProgram(mirrorSource, fmt::format("-DADDED={}", number));
  runMirror(shared.rig, program, number);
}

// The context's messages go with it, where those of the shared one would pile up.
void retryInAContextOfItsOwn(const Shared&, int number) {
  const Rig rig;
  const int added = number % 8;  // So few programs that the cache has them.
  const ProgramHandle program = rig.createProgram(mirrorSource);
  expect(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_BUILD_PROGRAM_FAILURE);
  check(clBuildProgram(program, 0, nullptr, fmt::format("-DADDED={}", added).c_str(), nullptr,
                       nullptr));
  runMirror(rig, program, added);
}

void linkAndReload(const Shared& shared, int number) {
  const Rig& rig = shared.rig;
  const ProgramHandle caller =
      rig.createProgram(std::string("extern global int ADDED;") + mirrorSource);
  const ProgramHandle variable = rig.createProgram(fmt::format("global int ADDED = {};", number));
  const cl_program units[] = {caller, variable};
  for (cl_program unit : units)
    check(
        clCompileProgram(unit, 0, nullptr, "-cl-std=CL3.0", 0, nullptr, nullptr, nullptr, nullptr));
  const ProgramHandle linked =
      create(clLinkProgram, rig.context, 0, nullptr, "", 2, &units[0], nullptr, nullptr);
  const ProgramHandle loaded = rig.loadBinary(Rig::binaryOf(linked));
  check(clBuildProgram(loaded, 0, nullptr, "", nullptr, nullptr));
  runMirror(rig, loaded, number);
}

void launchOnEveryCore(const Shared& shared, int number) {
  runMirror(shared.rig, shared.program, 6, 1 + number % 8192);
}

// The kernel and the gate are released while launches still wait for them.
void launchBehindAGate(const Shared& shared, int) {
  constexpr size_t launches = 200;
  constexpr size_t items = 8;
  const MemHandle total = shared.rig.bufferOf(std::vector{0});
  std::atomic<size_t> finished = 0;
  {
    const KernelHandle kernel = create(clCreateKernel, shared.program, "count");
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), total.address()));
    const EventHandle gate = create(clCreateUserEvent, shared.rig.context);
    const auto note = [](cl_event, cl_int, void* count) {
      ++*static_cast<decltype(finished)*>(count);
    };
    for (size_t i = 0; i < launches; ++i) {
      EventHandle done;
      check(clEnqueueNDRangeKernel(shared.unorderedQueue, kernel, 1, nullptr, &items, nullptr, 1,
                                   gate.address(), done.out()));
      check(clSetEventCallback(done, CL_COMPLETE, note, &finished));
    }
    check(clSetUserEventStatus(gate, CL_COMPLETE));
  }
  check(clFinish(shared.unorderedQueue));
  while (finished < launches) std::this_thread::yield();
  expect(shared.rig.read<int>(total)[0] == launches * items);
}

void paintAndCopy(const Shared& shared, int number) {
  const Rig& rig = shared.rig;
  const size_t origin[3] = {};
  const size_t size[] = {1 + static_cast<size_t>(number) % 700, 300, 1};
  const cl_image_format format = {CL_R, CL_SIGNED_INT32};
  const MemHandle image =
      create(clCreateImage2D, rig.context, 0, &format, size[0], size[1], 0, nullptr);
  rig.run(KernelHandle(create(clCreateKernel, shared.program, "paint")), {{size[0], size[1]}},
          image, number);
  const QueueHandle queue = create(clCreateCommandQueue, rig.context, rig.device, 0);
  const MemHandle buffer = rig.createBuffer(size[0] * size[1] * sizeof(int));
  check(clEnqueueCopyImageToBuffer(queue, image, buffer, origin, size, 0, 0, nullptr, nullptr));
  check(clFinish(queue));
  expect(rig.read<int>(buffer).back() == number);
}

}  // namespace

Shared::Shared()
    : program(rig.buildProgram(std::string(mirrorSource) + sharedSource, "-DADDED=6")),
      unorderedQueue(create(clCreateCommandQueue, rig.context, rig.device,
                            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {}

std::span<const Chore> chores() {
  static constexpr Chore all[] = {{"build and launch", buildAndLaunch},
                                  {"retry in a context of its own", retryInAContextOfItsOwn},
                                  {"link and reload", linkAndReload},
                                  {"launch on every core", launchOnEveryCore},
                                  {"launch behind a gate", launchBehindAGate},
                                  {"paint and copy", paintAndCopy}};
  return all;
}

}  // namespace weft::test
