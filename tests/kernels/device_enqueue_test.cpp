// Blocks, and kernels that enqueue them.
#include "support/device_queue.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class DeviceEnqueue : public Fixture {
 protected:
  // Its kernel has `global int* out`, and the default queue as `q`.
  KernelHandle kernelWith(const std::string& body, const std::string& options = "") const {
    return buildKernel(
        "#define ENQUEUE(...) enqueue_kernel(q, 0, __VA_ARGS__)\n"
        "kernel void parent(global int* out) { queue_t q = get_default_queue();\n" +
            body + "}",
        "-cl-std=CL2.0 " + options);
  }

  std::vector<int> outputOf(const std::string& body, size_t count,
                            const std::string& options = "") const {
    std::vector<int> out(count);
    run(kernelWith(body, options).get(), {1}, out);
    return out;
  }

  std::string errorsOf(const std::string& body) const {
    const ProgramHandle program = createProgram("kernel void k(global int* out) {" + body + "}");
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-cl-std=CL2.0", nullptr, nullptr),
              CL_BUILD_PROGRAM_FAILURE);
    return buildLog(program);
  }

  QueueHandle deviceQueue = deviceQueueOf(*this);
};

TEST_F(DeviceEnqueue, GivesEachChildWhatItsWorkItemCaptured) {
  std::vector<int> out(size_t{100} * 30);
  run(kernelWith(R"(
        int row = get_global_id(0);
        float4 weights = (float4)(row, 1, 2, 3);
        if (row % 3 != 0)
          ENQUEUE(ndrange_1D(30 * row, 30, 7), ^{
            out[get_global_id(0)] = weights.x * 100 + get_local_id(0);
          });)")
          .get(),
      {100}, out);
  for (int i = 0; i < 3000; ++i)
    ASSERT_EQ(out[i], i / 30 % 3 != 0 ? i / 30 * 100 + i % 30 % 7 : 0) << i;
}

TEST_F(DeviceEnqueue, GivesBlocksLocalMemoryAndThreeDimensions) {
  EXPECT_THAT(outputOf(R"(
    size_t size[] = {4, 2, 4}, group[] = {4, 2, 2};
    ENQUEUE(ndrange_3D(size, group), ^(local void* first, local void* second) {
      local int* ids = first;
      local int* ones = second;
      size_t id = get_local_linear_id();
      ids[id] = get_global_linear_id();
      ones[id] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      atomic_add(&out[get_group_id(2)], ids[15 - id] + ones[15 - id]);
    }, 64u, 64u);)",
                       2),
              ElementsAre(136, 392));
}

TEST_F(DeviceEnqueue, RecursesFarDeeperThanAStack) {
  std::vector<int> out(1);
  run(R"(void descend(global int* count) {
           if (++*count == 100000) return;
           clk_event_t event;
           enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 0, NULL,
                          &event, ^{ descend(count); });
           release_event(event);
         }
         kernel void start(global int* count) { descend(count); })",
      {1}, out);
  EXPECT_EQ(out[0], 100000);
}

TEST_F(DeviceEnqueue, CompletesAnEventOnlyWithItsGrandchildren) {
  EXPECT_THAT(outputOf(R"(
    clk_event_t go = create_user_event(), events[2], both;
    ENQUEUE(ndrange_1D(1), 1, &go, &events[0], ^{
      ENQUEUE(ndrange_1D(1), ^{ ENQUEUE(ndrange_1D(1), ^{ out[0] = out[1] + 1; }); });
    });
    ENQUEUE(ndrange_1D(1), 0, NULL, &events[1], ^{
      ENQUEUE(ndrange_1D(1), ^{ out[1] = 10; set_user_event_status(go, CL_COMPLETE); });
    });
    enqueue_marker(q, 2, events, &both);
    ENQUEUE(ndrange_1D(1), 1, &both, NULL, ^{ out[2] = out[0] + 1; });)",
                       3),
              ElementsAre(11, 10, 12));
}

TEST_F(DeviceEnqueue, KnowsNullAndReleasedHandles) {
  EXPECT_THAT(outputOf(R"(
    queue_t none = CLK_NULL_QUEUE;
    clk_event_t event = create_user_event();
    out[0] = q != CLK_NULL_QUEUE && none == 0 && q == get_default_queue() && q != none;
    out[1] = event != CLK_NULL_EVENT && !is_valid_event(CLK_NULL_EVENT);
    retain_event(event);
    release_event(event);
    out[2] = is_valid_event(event);
    release_event(event);
    out[3] = !is_valid_event(event);
    out[4] = get_kernel_work_group_size(^{}) == 4096 &&
             get_kernel_sub_group_count_for_ndrange(ndrange_1D(80, 40), ^{}) == 3;)",
                       5),
              Each(1));
}

TEST_F(DeviceEnqueue, PassesImagesAndPipesOn) {
  const cl_image_format format = {CL_R, CL_SIGNED_INT32};
  const cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D, 3};
  int pixels[] = {5, 6, 7};
  const MemHandle image =
      create(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &description, &pixels[0]);
  const MemHandle pipe = create(clCreatePipe, context, 0, 4, 3, nullptr);
  std::vector<int> out(3);
  run(R"(kernel void pass(queue_t q, image1d_t image, write_only pipe int p, global int* out) {
           enqueue_kernel(q, 0, ndrange_1D(3), ^{
             int i = get_global_id(0);
             out[i] = read_imagei(image, i).x + get_pipe_max_packets(p);
           });
         })",
      {1}, deviceQueueOf(*this, 0), image, pipe, out);
  EXPECT_THAT(out, ElementsAre(8, 9, 10));
}

TEST_F(DeviceEnqueue, ExplainsARefusal) {
  const std::string body = R"(
    clk_event_t none = CLK_NULL_EVENT;
    out[0] = ENQUEUE(ndrange_1D(8192, 8192), ^{});
    out[1] = enqueue_kernel(q, 0, ndrange_1D(1), ^(local void* p) {}, (uint)out[5]);
    out[2] = ENQUEUE(ndrange_1D(1), 1, &none, NULL, ^{});
    out[3] = ENQUEUE(ndrange_1D(1), ^(local void* p) {}, 1u << 30);
    q = CLK_NULL_QUEUE;
    out[4] = ENQUEUE(ndrange_1D(1), ^{});)";
  EXPECT_THAT(outputOf(body, 6), ElementsAre(-101, -101, -101, -101, -101, 0));
  EXPECT_THAT(messages(), ElementsAre(HasSubstr("enqueue_kernel failed with "
                                                "CL_INVALID_WORK_ITEM_SIZE: local_work_size[0]")));
  EXPECT_THAT(outputOf(body, 6, "-g"), ElementsAre(-160, -51, -57, -5, -102, 0));
}

TEST_F(DeviceEnqueue, FailsTheParentIfAChildCannotRun) {
  const std::string start = R"(
    clk_event_t event = create_user_event();
    ENQUEUE(ndrange_1D(1), 1, &event, NULL, ^{ out[0] = 1; });)";
  const MemHandle out = bufferOf<int>({0});
  for (const auto& [rest, words] :
       {std::pair{"", "a user event that was not set"},
        {"set_user_event_status(event, -1);", "an event that failed"}}) {
    const KernelHandle kernel = kernelWith(start + rest);
    ASSERT_OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), out.address()));
    EventHandle event;
    ASSERT_OK(clEnqueueTask(queue, kernel, 0, nullptr, event.out()));
    EXPECT_EQ(clWaitForEvents(1, event.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_THAT(messages(), testing::Contains(HasSubstr(words)));
  }
  EXPECT_THAT(read<int>(out), ElementsAre(0));
}

TEST_F(DeviceEnqueue, NumbersTheBlocksOfAllUnitsAndOfABinary) {
  const auto unitOf = [&](const std::string& name, int value, const std::string& rest) {
    ProgramHandle unit = createProgram(
        "static void put(global int* p) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{"
        "*p = " +
        std::to_string(value) + "; }); } void " + name + "(global int* p) { put(p); }" + rest);
    check(
        clCompileProgram(unit, 0, nullptr, "-cl-std=CL3.0", 0, nullptr, nullptr, nullptr, nullptr));
    return unit;
  };
  const ProgramHandle first = unitOf("one", 1, "kernel void early() {}");
  const ProgramHandle second = unitOf(
      "two", 2, "void one(global int*); kernel void both(global int* p) { one(p); two(p + 1); }");
  const cl_program units[] = {first, second};
  const ProgramHandle linked =
      create(clLinkProgram, context, 0, nullptr, "", 2, &units[0], nullptr, nullptr);
  const ProgramHandle loaded = loadBinary(binaryOf(linked));
  ASSERT_OK(clBuildProgram(loaded, 0, nullptr, "", nullptr, nullptr));
  for (cl_program program : {linked.get(), loaded.get()}) {
    EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "early;both");
    std::vector<int> out(2);
    run(KernelHandle(create(clCreateKernel, program, "both")).get(), {1}, out);
    EXPECT_THAT(out, ElementsAre(1, 2));
  }
}

TEST_F(DeviceEnqueue, CallsBlocksInEveryFormThatClangAccepts) {
  EXPECT_THAT(outputOf(R"(
    int base = 5;
    int (^add)(int) = (^(int x) { return base + x; });
    int (^same)(int) = (add);
    out[0] = (same)(1);
    goto skipped;
    int (^seven)(void) = ^{ return 7; };
    skipped: out[1] = seven();)",
                       2),
              ElementsAre(6, 7));
  std::vector<int> out(2);
  run(R"(int (^const twice)(int) = ^(int x) { return 2 * max(x, 1); };
         constant int min = 3;
         kernel void k(global int* out) { out[get_global_id(0)] = twice(get_global_id(0) * min); })",
      {2}, out);
  EXPECT_THAT(out, ElementsAre(2, 6));
  for (const char* body : {"void (^b)(void) = 0; b();", "void (^b)(void) = b; b();",
                           "((void (^)(void))out)();", "get_kernel_work_group_size(({ ^{}; }));"})
    EXPECT_THAT(errorsOf(body), HasSubstr("a block must be a literal")) << body;
  EXPECT_THAT(errorsOf("__builtin_astype(1L, clk_event_t);"), HasSubstr("are hidden"));
}

TEST_F(DeviceEnqueue, HasOneDefaultQueueWhileTheApplicationHoldsIt) {
  const auto current = [&] {
    return info<cl_command_queue>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT);
  };
  EXPECT_EQ(deviceQueueOf(*this).get(), deviceQueue.get());
  EXPECT_EQ(current(), deviceQueue.get());
  {
    const QueueHandle other = deviceQueueOf(*this, 0);
    EXPECT_OK(clSetDefaultDeviceCommandQueue(context, device, other));
    EXPECT_EQ(current(), other.get());
  }
  EXPECT_EQ(current(), nullptr);

  EXPECT_REFUSED(clFinish(deviceQueue), CL_INVALID_COMMAND_QUEUE, "a device queue, not a host");
  EXPECT_REFUSED(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_COMMAND_QUEUE,
                 "a host queue, not a device");
  const KernelHandle kernel = buildKernel("kernel void k(queue_t q) {}");
  EXPECT_REFUSED(clSetKernelArg(kernel, 0, sizeof(cl_command_queue), queue.address()),
                 CL_INVALID_DEVICE_QUEUE, "a host queue");
}

}  // namespace
}  // namespace weft::test
