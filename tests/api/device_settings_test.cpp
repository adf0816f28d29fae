// The settings that change what the device says of itself. Each test has a process of its own,
// since settings are read once.
#include <set>

#include "support/environment.h"
#include "support/fixture.h"
#include "support/processes.h"

namespace weft::test {
namespace {

using Variables = std::vector<std::pair<const char*, const char*>>;

void withSettings(const Variables& variables, const std::function<void()>& body,
                  const std::string& output = "^$") {
  inFreshProcess(
      [&] {
        for (const auto& [name, value] : variables) setVariable(name, value);
        body();
        return !testing::Test::HasFailure();
      },
      output);
}

std::vector<cl_device_id> devicesOf(cl_device_type type) {
  std::vector<cl_device_id> devices(16);
  cl_uint count = 0;
  clGetDeviceIDs(nullptr, type, devices.size(), devices.data(), &count);
  devices.resize(count);
  return devices;
}

std::string textOf(cl_device_id device, cl_device_info name) {
  char text[256] = {};
  check(clGetDeviceInfo(device, name, sizeof text, text, nullptr));
  return text;
}

TEST(DeviceSettings, AGpuHasTheLimitsOfOne) {
  withSettings({{"WEFT_DEVICE_TYPE", "gpu"}}, [] {
    const Rig rig;
    EXPECT_THAT(devicesOf(CL_DEVICE_TYPE_GPU), testing::ElementsAre(rig.device));
    EXPECT_THAT(devicesOf(CL_DEVICE_TYPE_CPU), testing::IsEmpty());
    EXPECT_EQ(info<cl_device_type>(clGetDeviceInfo, rig.device, CL_DEVICE_TYPE),
              CL_DEVICE_TYPE_GPU);
    EXPECT_EQ(info<size_t>(clGetDeviceInfo, rig.device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024);
    EXPECT_EQ(info<cl_ulong>(clGetDeviceInfo, rig.device, CL_DEVICE_LOCAL_MEM_SIZE), 65536);

    const KernelHandle kernel =
        rig.buildKernel("kernel void k(global int* a, local int* b) { *a = get_local_size(0); }");
    std::vector<int> size(1);
    rig.run(kernel.get(), {1024, 1024}, size, LocalBytes{65536});
    EXPECT_EQ(size[0], 1024);
    EXPECT_ANY_THROW(rig.run(kernel.get(), {{64, 32}, {64, 32}}, size, LocalBytes{4}));
    EXPECT_ANY_THROW(rig.run(kernel.get(), {64, 64}, size, LocalBytes{65537}));
  });
}

TEST(DeviceSettings, NameTheDeviceAndItsVendor) {
  withSettings({{"WEFT_DEVICE_NAME", "Big GPU"}, {"WEFT_DEVICE_VENDOR", "NVIDIA Corporation"}}, [] {
    const Rig rig;
    EXPECT_EQ(textOf(rig.device, CL_DEVICE_NAME), "Big GPU");
    EXPECT_EQ(textOf(rig.device, CL_DEVICE_VENDOR), "NVIDIA Corporation");
    EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, rig.device, CL_DEVICE_VENDOR_ID), 0x10DE);
  });
}

TEST(DeviceSettings, SubGroupsMayFollowRows) {
  withSettings({{"WEFT_SUB_GROUP_SIZE", "row"}}, [] {
    const Rig rig;
    const ProgramHandle program = rig.buildProgram(R"(
      #define BODY { out[get_global_linear_id()] = sub_group_reduce_add(1); }
      kernel void any(global int* out) BODY
      kernel __attribute__((intel_reqd_sub_group_size(8))) void eight(global int* out) BODY)",
                                                   "-cl-std=CL3.0");
    const auto expectSize = [&](const char* name, std::array<size_t, 2> local, int items,
                                size_t most) {
      const KernelHandle kernel = create(clCreateKernel, program, name);
      std::vector<int> out(local[0] * local[1]);
      rig.run(kernel.get(), Range{{local[0], local[1]}, {local[0], local[1]}}, out);
      EXPECT_THAT(out, testing::Each(items)) << name << ' ' << local[0];
      EXPECT_EQ(info<size_t>(clGetKernelSubGroupInfo, kernel, rig.device,
                             CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof(local), local.data()),
                most);
    };
    expectSize("any", {64, 1}, 64, 64);
    expectSize("any", {32, 2}, 32, 32);
    expectSize("any", {16, 4}, 16, 16);
    expectSize("any", {4, 16}, 16, 16);
    expectSize("any", {23, 1}, 23, 32);
    expectSize("any", {128, 1}, 32, 32);
    expectSize("eight", {64, 1}, 8, 8);
  });
}

TEST(DeviceSettings, SeveralDevicesShareTheCores) {
  withSettings({{"WEFT_DEVICES", "3"}}, [] {
    using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
    Rig rig;
    const std::vector<cl_device_id> devices = devicesOf(CL_DEVICE_TYPE_ALL);
    EXPECT_THAT(devicesOf(CL_DEVICE_TYPE_DEFAULT), testing::ElementsAre(devices.at(0)));
    rig.context = create(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_CPU, nullptr, nullptr);
    const KernelHandle kernel =
        rig.buildKernel("kernel void k(global int* a) { ++a[get_global_id(0)]; }");
    std::vector<int> values(1 << 16);
    std::set<Uuid> uuids;
    int units = 0;
    for (cl_device_id device : devices) {
      uuids.insert(info<Uuid>(clGetDeviceInfo, device, CL_DEVICE_UUID_KHR));
      units += info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
      rig.queue = create(clCreateCommandQueueWithProperties, rig.context, device, nullptr);
      rig.run(kernel.get(), {values.size()}, values);
    }
    EXPECT_THAT(values, testing::Each(3));
    EXPECT_EQ(uuids.size(), 3);
    EXPECT_LE(units, std::max<int>(3, std::thread::hardware_concurrency()));
  });
}

TEST(DeviceSettings, HintAtThemselvesAndFoldRepeats) {
  const auto askForGpu = [] {
    for (int i = 0; i < 99; ++i) devicesOf(CL_DEVICE_TYPE_GPU);
  };
  const std::string hint = "weft: [^\n]*WEFT_DEVICE_TYPE=gpu[^\n(]*";
  const std::string error = "weft: clGetDeviceIDs failed[^\n(]*";
  const std::string count = "\\(10 times so far\\)\n";
  withSettings({{"WEFT_LOG", "none"}}, askForGpu);
  withSettings({{"WEFT_LOG", "hints"}}, askForGpu, "^" + hint + "\n" + hint + count + "$");
  withSettings({{"WEFT_LOG", "errors"}}, askForGpu,
               "^" + hint + "\n" + error + "\n" + hint + count + error + count + "$");
}

}  // namespace
}  // namespace weft::test
