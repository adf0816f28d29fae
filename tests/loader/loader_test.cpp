// The driver as a program sees it that is linked to the system's ICD loader alone.
#include <CL/cl_ext.h>

#include "support/fixture.h"

namespace weft::test {
namespace {

using Loader = Fixture;

TEST_F(Loader, ListsWeft) {
  EXPECT_EQ(info<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "Weft");
  EXPECT_THAT(info<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS),
              testing::HasSubstr("cl_khr_icd"));
}

TEST_F(Loader, CreatesAContextFromATypeWithNoPlatformNamed) {
  const ContextHandle other =
      create(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_DEFAULT, nullptr, nullptr);
  EXPECT_THAT(info<std::vector<cl_device_id>>(clGetContextInfo, other, CL_CONTEXT_DEVICES),
              testing::ElementsAre(device));
}

TEST_F(Loader, RunsAKernel) {
  std::vector<int> values = {1, 2, 3};
  run("kernel void add(global int* a, int n) { a[get_global_id(0)] += n; }", {3}, values, 10);
  EXPECT_THAT(values, testing::ElementsAre(11, 12, 13));
}

// The loader finds its table at the start of every object.
TEST_F(Loader, DispatchesOnEventsAndSamplers) {
  const EventHandle event = create(clCreateUserEvent, context);
  EXPECT_EQ(info<cl_context>(clGetEventInfo, event, CL_EVENT_CONTEXT), context.get());
  const SamplerHandle sampler = create(clCreateSamplerWithProperties, context, nullptr);
  EXPECT_EQ(info<cl_context>(clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT), context.get());
}

TEST_F(Loader, FindsExtensionFunctions) {
  const auto createQueue = reinterpret_cast<clCreateCommandQueueWithPropertiesKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandQueueWithPropertiesKHR"));
  ASSERT_NE(createQueue, nullptr);
  EXPECT_OK(clFinish(QueueHandle(create(createQueue, context, device, nullptr))));
}

TEST_F(Loader, PassesOnErrorsAndTheirMessages) {
  EXPECT_REFUSED(errorOf(clCreateBuffer, context, 0, 0, nullptr), CL_INVALID_BUFFER_SIZE,
                 "clCreateBuffer");
}

}  // namespace
}  // namespace weft::test
