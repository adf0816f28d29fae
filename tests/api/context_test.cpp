// The rules of context creation. Loaders answer some cases themselves, so each rule is tried both
// on the exported function and through the dispatch table, and with both ways to name the device.
#include <CL/cl_icd.h>

#include "support/fixture.h"
#include "support/system.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Properties = std::vector<cl_context_properties>;

const cl_icd_dispatch& tableOf(const void* handle) {
  return **static_cast<const cl_icd_dispatch* const*>(handle);
}

class ContextCreation : public Fixture, public testing::WithParamInterface<std::tuple<bool, bool>> {
 protected:
  const bool throughTable = std::get<0>(GetParam());
  const bool byType = std::get<1>(GetParam());
  cl_device_type type = CL_DEVICE_TYPE_CPU;
  std::vector<cl_device_id> devices = {device};
  void (*notify)(const char*, const void*, size_t, void*) = [](const char* text, const void*,
                                                               size_t, void* log) {
    static_cast<std::vector<std::string>*>(log)->emplace_back(text);
  };
  std::vector<std::string> log;

  // No properties stand for a null pointer.
  ContextHandle attempt(const Properties& properties, cl_int* status) {
    const cl_context_properties* list = properties.empty() ? nullptr : properties.data();
    const cl_icd_dispatch& table = tableOf(platform);
    if (byType)
      return (throughTable ? table.clCreateContextFromType : clCreateContextFromType)(
          list, type, notify, &log, status);
    return (throughTable ? table.clCreateContext : clCreateContext)(
        list, devices.size(), devices.data(), notify, &log, status);
  }

  void expectAccepted(const Properties& properties = {}) {
    cl_int status = CL_INVALID_VALUE;
    const ContextHandle made = attempt(properties, &status);
    ASSERT_EQ(status, CL_SUCCESS);
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(info<cl_uint>(clGetContextInfo, made.get(), CL_CONTEXT_REFERENCE_COUNT), 1);
    EXPECT_EQ(info<Properties>(clGetContextInfo, made.get(), CL_CONTEXT_PROPERTIES), properties);
    EXPECT_THAT(info<std::vector<cl_device_id>>(clGetContextInfo, made.get(), CL_CONTEXT_DEVICES),
                ElementsAre(device));
  }

  void expectRefused(const Properties& properties, cl_int code, const std::string& words) {
    cl_int status = CL_SUCCESS;
    EXPECT_EQ(attempt(properties, &status).get(), nullptr);
    EXPECT_EQ(status, code);
    const char* call = byType ? "clCreateContextFromType " : "clCreateContext ";
    EXPECT_THAT(std::exchange(log, {}), ElementsAre(AllOf(StartsWith(call), HasSubstr(words))));
  }

  cl_context_properties platformValue() const {
    return reinterpret_cast<cl_context_properties>(platform);
  }
};

INSTANTIATE_TEST_SUITE_P(, ContextCreation, testing::Combine(testing::Bool(), testing::Bool()));

TEST_P(ContextCreation, NullAndEmptyListsGiveDefaults) {
  expectAccepted({});
  expectAccepted({0});
}

TEST_P(ContextCreation, ReadsBackPropertiesAsGiven) {
  expectAccepted({CL_CONTEXT_PLATFORM, platformValue(), 0});
  expectAccepted({CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE, 0});
  expectAccepted({CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, CL_CONTEXT_PLATFORM, platformValue(), 0});
}

TEST_P(ContextCreation, RefusesBadProperties) {
  expectRefused({0x7777, 1, 0}, CL_INVALID_PROPERTY, "unknown name 0x7777");
  expectRefused({CL_CONTEXT_INTEROP_USER_SYNC, 2, 0}, CL_INVALID_PROPERTY, "USER_SYNC");
  expectRefused({CL_CONTEXT_PLATFORM, platformValue(), CL_CONTEXT_PLATFORM, platformValue(), 0},
                CL_INVALID_PROPERTY, "twice");
  expectRefused({CL_CONTEXT_INTEROP_USER_SYNC, 0, CL_CONTEXT_INTEROP_USER_SYNC, 0, 0},
                CL_INVALID_PROPERTY, "twice");
  expectRefused({CL_GL_CONTEXT_KHR, 1, 0}, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                "has CL_GL_CONTEXT_KHR, but");
}

TEST_P(ContextCreation, SaysThatDirect3DNeedsWindows) {
  if (isWindows) GTEST_SKIP();
  for (const cl_context_properties name : {0x2025, 0x2026, 0x2027, 0x4014, 0x401D})
    expectRefused({name, 0, 0}, CL_INVALID_PROPERTY, "needs Windows");
}

TEST_P(ContextCreation, RefusesABadPlatform) {
  for (const auto value : Properties{0, 1, reinterpret_cast<cl_context_properties>(device)})
    expectRefused({CL_CONTEXT_PLATFORM, value, 0}, CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM");
}

TEST_P(ContextCreation, RefusesUserDataWithoutACallback) {
  notify = nullptr;
  cl_int status = CL_SUCCESS;
  EXPECT_EQ(attempt({}, &status).get(), nullptr);
  EXPECT_EQ(status, CL_INVALID_VALUE);
}

TEST_P(ContextCreation, NeedsNoErrorCode) {
  EXPECT_NE(attempt({}, nullptr).get(), nullptr);
  EXPECT_EQ(attempt({0x7777, 1, 0}, nullptr).get(), nullptr);
}

TEST_P(ContextCreation, GivesTheRootDeviceOnce) {
  const cl_device_partition_property one[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  DeviceHandle subDevice;
  clCreateSubDevices(device, one, 1, subDevice.out(), nullptr);
  devices = {device, device};
  for (const cl_device_type mask : std::vector<cl_device_type>{
           CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL,
           CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU | 1 << 20}) {
    type = mask;
    expectAccepted();
  }
}

TEST_P(ContextCreation, RefusesABadChoiceOfDevice) {
  if (byType) {
    for (const cl_device_type mask : {0, 1 << 20}) {
      type = mask;
      expectRefused({}, CL_INVALID_DEVICE_TYPE, "device_type");
    }
    for (const cl_device_type mask :
         {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM}) {
      type = mask;
      expectRefused({}, CL_DEVICE_NOT_FOUND, "device_type");
    }
  } else {
    devices = {device, nullptr};
    expectRefused({}, CL_INVALID_DEVICE, "devices is NULL");
    devices.clear();
    expectRefused({}, CL_INVALID_VALUE, "num_devices is 0");
    devices.shrink_to_fit();
    expectRefused({}, CL_INVALID_VALUE, "devices is NULL");
  }
}

using Contexts = Fixture;

TEST_F(Contexts, OutliveTheApplicationsLastReference) {
  static std::string calls;
  calls.clear();
  cl_context released = context.take();
  ASSERT_OK(clSetContextDestructorCallback(released, [](auto, auto) { calls += "a"; }, nullptr));
  ASSERT_OK(clSetContextDestructorCallback(released, [](auto, auto) { calls += "b"; }, nullptr));
  EXPECT_REFUSED(clSetContextDestructorCallback(released, nullptr, nullptr), CL_INVALID_VALUE,
                 "pfn_notify");
  ASSERT_OK(clReleaseContext(released));
  EXPECT_REFUSED(clReleaseContext(released), CL_INVALID_CONTEXT, "already been released");

  EXPECT_EQ(info<cl_context>(clGetCommandQueueInfo, queue.get(), CL_QUEUE_CONTEXT), released);
  EXPECT_OK(clReleaseMemObject(create(clCreateBuffer, released, 0, 4, nullptr)));
  EXPECT_EQ(calls, "");
  queue.reset();
  EXPECT_EQ(calls, "ba");
}

TEST_F(Contexts, NameTheCallTheArgumentAndTheCause) {
  EXPECT_REFUSED(clFinish(reinterpret_cast<cl_command_queue>(context.get())),
                 CL_INVALID_COMMAND_QUEUE,
                 "clFinish failed with CL_INVALID_COMMAND_QUEUE: command_queue is a context, not a "
                 "host queue");
  char small = 0;
  EXPECT_REFUSED(clGetContextInfo(context, CL_CONTEXT_DEVICES, 1, &small, nullptr),
                 CL_INVALID_VALUE, "param_value_size is 1");
  EXPECT_REFUSED(clGetContextInfo(context, 7, 0, nullptr, nullptr), CL_INVALID_VALUE, "param_name");
}

TEST_F(Contexts, ShareADispatchTableWithNoNullEntry) {
  const cl_icd_dispatch& table = tableOf(platform);
  EXPECT_EQ(&tableOf(device), &table);
  EXPECT_EQ(&tableOf(context.get()), &table);
  EXPECT_EQ(&tableOf(queue.get()), &table);
  // One more entry follows this one, from OpenCL 3.1.
  const size_t count =
      offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void*) + 2;
  for (size_t i = 0; i < count; ++i)
    EXPECT_NE(reinterpret_cast<void* const*>(&table)[i], nullptr) << "entry " << i;
}

TEST_F(Contexts, ReportAbsentFeatures) {
  const cl_icd_dispatch& table = tableOf(platform);
  EXPECT_REFUSED(errorOf(table.clCreateFromGLBuffer, context.get(), 0, 1), CL_INVALID_CONTEXT,
                 "not created from a GL context");
  EXPECT_REFUSED(table.clEnqueueAcquireEGLObjectsKHR(queue, 0, nullptr, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION, "cl_khr_egl_image");
  if (isWindows) return;
  const auto fromDirect3d = reinterpret_cast<cl_mem (*)(cl_context, cl_mem_flags, void*, cl_int*)>(
      table.clCreateFromD3D11BufferKHR);
  EXPECT_REFUSED(errorOf(fromDirect3d, context.get(), 0, nullptr), CL_INVALID_OPERATION, "Windows");
}

}  // namespace
}  // namespace weft::test
