// cl_khr_command_buffer and its mutable dispatch.
#include <thread>

#include "support/extension_calls.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class CommandBuffers : public Fixture {
 protected:
  CommandBufferHandle createWith(cl_bitfield flags) {
    const cl_properties properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0};
    return create(clCreateCommandBufferKHR, 1, queue.address(), &properties[0]);
  }

  void setArguments(int addend) {
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), values.address()));
    check(clSetKernelArg(kernel, 1, sizeof addend, &addend));
  }

  cl_int recordKernel(size_t items, cl_mutable_command_khr* handle = nullptr,
                      const cl_properties* properties = nullptr) {
    return clCommandNDRangeKernelKHR(commands, nullptr, properties, kernel, 1, nullptr, &items,
                                     nullptr, 0, nullptr, nullptr, handle);
  }

  cl_int replay(cl_event after = nullptr) {
    return clEnqueueCommandBufferKHR(0, nullptr, commands, after ? 1 : 0, after ? &after : nullptr,
                                     nullptr);
  }

  cl_int update(const std::vector<DispatchConfig>& configs) {
    const std::vector<cl_uint> types(configs.size(), DispatchConfig::type);
    std::vector<const void*> addresses(configs.size());
    std::ranges::transform(configs, addresses.begin(), [](const auto& config) { return &config; });
    return clUpdateMutableCommandsKHR(commands, configs.size(), types.data(), addresses.data());
  }

  cl_uint state() {
    return info<cl_uint>(clGetCommandBufferInfoKHR, commands, CL_COMMAND_BUFFER_STATE_KHR);
  }

  LOOK_UP(clCommandBarrierWithWaitListKHR);
  LOOK_UP(clCommandCopyBufferKHR);
  LOOK_UP(clCommandFillBufferKHR);
  LOOK_UP(clCommandNDRangeKernelKHR);
  LOOK_UP(clUpdateMutableCommandsKHR);

  KernelHandle kernel =
      buildKernel("kernel void add(global int* a, int n) { atomic_add(&a[get_global_id(0)], n); }");
  MemHandle values = bufferOf(std::vector<int>(4));
  CommandBufferHandle commands = createWith(CL_COMMAND_BUFFER_MUTABLE_KHR);
};

TEST_F(CommandBuffers, ReplayWhatWasRecordedInOrder) {
  const int one = 1;
  cl_sync_point_khr filled = 0;
  EXPECT_OK(clCommandFillBufferKHR(commands, nullptr, nullptr, values, &one, 4, 0, 4, 0, nullptr,
                                   &filled, nullptr));
  EXPECT_OK(
      clCommandBarrierWithWaitListKHR(commands, nullptr, nullptr, 1, &filled, nullptr, nullptr));
  setArguments(10);
  EXPECT_OK(recordKernel(2));
  EXPECT_OK(clCommandCopyBufferKHR(commands, nullptr, nullptr, values, values, 0, 8, 4, 0, nullptr,
                                   nullptr, nullptr));
  setArguments(500);
  kernel.reset();
  EXPECT_OK(clFinalizeCommandBufferKHR(commands));
  EXPECT_OK(replay());
  EXPECT_OK(replay());
  commands.reset();
  EXPECT_THAT(read<int>(values), ElementsAre(11, 20, 11, 0));
}

TEST_F(CommandBuffers, ReplayOnSeveralQueuesAtOnce) {
  commands = createWith(CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
  setArguments(1);
  for (int step = 0; step < 50; ++step) EXPECT_OK(recordKernel(4));
  EXPECT_OK(clFinalizeCommandBufferKHR(commands));
  const auto replayOften = [&] {
    const QueueHandle own = create(clCreateCommandQueueWithProperties, context, device, nullptr);
    cl_command_queue list = own;
    for (int round = 0; round < 20; ++round)
      check(clEnqueueCommandBufferKHR(1, &list, commands, 0, nullptr, nullptr));
    check(clFinish(own));
  };
  std::thread second(replayOften);
  replayOften();
  second.join();
  EXPECT_THAT(read<int>(values), Each(2000));
}

TEST_F(CommandBuffers, KeepAnUpdateFromAReplayThatIsAlreadyEnqueued) {
  setArguments(1);
  DispatchConfig config{};
  EXPECT_OK(recordKernel(1, &config.command));
  EXPECT_OK(clFinalizeCommandBufferKHR(commands));
  const EventHandle go = create(clCreateUserEvent, context);
  EXPECT_OK(replay(go));

  const int ten = 10;
  const size_t three = 3;
  const cl_mutable_dispatch_arg_khr addend = {1, sizeof ten, &ten};
  DispatchConfig resize = config;
  resize.globalSize = &three;
  config.argumentCount = 1;
  config.arguments = &addend;
  EXPECT_OK(update({config, resize}));
  EXPECT_OK(replay());
  EXPECT_OK(clSetUserEventStatus(go, CL_COMPLETE));
  EXPECT_THAT(read<int>(values), ElementsAre(11, 10, 10, 0));
}

TEST_F(CommandBuffers, TakeArgumentsLateAndUpdatesWhole) {
  DispatchConfig config{};
  EXPECT_OK(recordKernel(4, &config.command));
  EXPECT_OK(clFinalizeCommandBufferKHR(commands));
  EXPECT_REFUSED(replay(), CL_INVALID_OPERATION, "arguments are not all set");

  const int seven = 7;
  const cl_mutable_dispatch_arg_khr arguments[] = {{0, sizeof(cl_mem), values.address()},
                                                   {1, sizeof seven, &seven}};
  DispatchConfig wrong = config;
  wrong.dimensions = 2;
  config.argumentCount = 2;
  config.arguments = arguments;
  EXPECT_REFUSED(update({config, wrong}), CL_INVALID_OPERATION, "work_dim is 2");
  EXPECT_EQ(state(), CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
  EXPECT_OK(update({config}));
  EXPECT_EQ(state(), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
  EXPECT_OK(replay());
  EXPECT_THAT(read<int>(values), Each(7));
}

TEST_F(CommandBuffers, AddUpUpdatesBetweenReplaysAndForgetRefusedOnes) {
  setArguments(1);
  cl_mutable_command_khr first = nullptr;
  cl_mutable_command_khr second = nullptr;
  EXPECT_OK(recordKernel(1, &first));
  EXPECT_OK(recordKernel(1, &second));
  EXPECT_OK(clFinalizeCommandBufferKHR(commands));
  const int numbers[] = {10, 100, 1000};
  const cl_mutable_dispatch_arg_khr addends[] = {
      {1, sizeof(int), &numbers[0]}, {1, sizeof(int), &numbers[1]}, {1, sizeof(int), &numbers[2]}};
  const size_t three = 3;
  EXPECT_OK(update({{.command = first, .argumentCount = 1, .arguments = &addends[0]}}));
  EXPECT_OK(update({{.command = second, .argumentCount = 1, .arguments = &addends[1]}}));
  EXPECT_REFUSED(update({{.command = first, .argumentCount = 1, .arguments = &addends[2]},
                         {.command = second, .dimensions = 2}}),
                 CL_INVALID_OPERATION, "work_dim is 2");
  EXPECT_OK(update({{.command = first, .globalSize = &three}}));
  EXPECT_OK(replay());
  EXPECT_THAT(read<int>(values), ElementsAre(110, 10, 10, 0));
}

TEST_F(CommandBuffers, KeepTheArgumentsOfALaunchThatLacksOthers) {
  static bool isDestroyed;
  isDestroyed = false;
  check(
      clSetMemObjectDestructorCallback(values, [](cl_mem, void*) { isDestroyed = true; }, nullptr));
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), values.address()));
  cl_mutable_command_khr launch = nullptr;
  EXPECT_OK(recordKernel(4, &launch));
  values.reset();
  EXPECT_FALSE(isDestroyed);
  commands.reset();
  EXPECT_TRUE(isDestroyed);
}

TEST_F(CommandBuffers, LoseNoUpdateToAnotherThread) {
  setArguments(1);
  cl_mutable_command_khr launch = nullptr;
  EXPECT_OK(recordKernel(1, &launch));
  EXPECT_OK(clFinalizeCommandBufferKHR(commands));
  const auto countUp = [&](const size_t* DispatchConfig::* field, cl_uint query) {
    for (size_t value = 1; value <= 2000; ++value) {
      DispatchConfig config = {launch};
      config.*field = &value;
      ASSERT_EQ(update({config}), CL_SUCCESS);
      ASSERT_EQ(info<size_t>(clGetMutableCommandInfoKHR, launch, query), value);
    }
  };
  const std::jthread second(countUp, &DispatchConfig::globalSize,
                            CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR);
  countUp(&DispatchConfig::globalOffset, CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR);
}

TEST_F(CommandBuffers, RefuseMisuse) {
  const cl_properties fixed[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 0, 0};
  EXPECT_REFUSED(recordKernel(4, nullptr, fixed), CL_INVALID_KERNEL_ARGS, "argument 0");
  const cl_sync_point_khr unknown = 1;
  EXPECT_REFUSED(
      clCommandBarrierWithWaitListKHR(commands, nullptr, nullptr, 1, &unknown, nullptr, nullptr),
      CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "clCommandBarrierWithWaitListKHR failed");
  EXPECT_REFUSED(clCommandCopyBufferKHR(commands, nullptr, nullptr, values, values, 0, 8, 12, 0,
                                        nullptr, nullptr, nullptr),
                 CL_INVALID_VALUE, "do not fit");
  EXPECT_REFUSED(replay(), CL_INVALID_OPERATION, "has not been finalized");

  setArguments(1);
  const size_t two = 2;
  DispatchConfig config{};
  config.globalSize = &two;
  EXPECT_OK(recordKernel(4, &config.command, fixed));
  EXPECT_OK(clFinalizeCommandBufferKHR(commands));
  EXPECT_REFUSED(recordKernel(4), CL_INVALID_OPERATION, "has been finalized");
  EXPECT_REFUSED(update({config}), CL_INVALID_OPERATION, "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR");
}

}  // namespace
}  // namespace weft::test
