// The platform, the device and its sub-devices.

#include "os/cpu_mask.h"
#include "support/fixture.h"
#include "support/processes.h"
#include "support/system.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Partition = std::vector<cl_device_partition_property>;

class Devices : public Fixture {
 protected:
  template <class T>
  T ask(cl_device_info name, cl_device_id subject = nullptr) {
    return info<T>(clGetDeviceInfo, subject ? subject : device, name);
  }
  cl_int split(const Partition& how) {
    return clCreateSubDevices(device, how.data(), 0, nullptr, nullptr);
  }

  const cl_uint units = ask<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
};

TEST_F(Devices, AreListedByType) {
  cl_uint count = 7;
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, nullptr, &count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0);
  EXPECT_EQ(clGetDeviceIDs(platform, 0, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, &device, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetPlatformIDs(1, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_OK(clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_DEFAULT, 0, nullptr, &count));
  EXPECT_EQ(count, 1);
}

TEST_F(Devices, NameThemselvesAsProgramsExpect) {
  EXPECT_EQ(info<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "Weft");
  EXPECT_THAT(ask<std::string>(CL_DEVICE_VERSION), StartsWith("OpenCL 3.1 "));
  EXPECT_THAT(ask<std::string>(CL_DEVICE_OPENCL_C_VERSION), StartsWith("OpenCL C 3.1 "));
  EXPECT_THAT(ask<std::string>(CL_DEVICE_VENDOR), Not(containsPattern("Intel|AMD|NVIDIA")));
  std::string joined;
  for (const auto& each : ask<std::vector<cl_name_version>>(CL_DEVICE_EXTENSIONS_WITH_VERSION))
    joined += std::string(each.name) + " ";
  EXPECT_EQ(ask<std::string>(CL_DEVICE_EXTENSIONS) + " ", joined);
  EXPECT_THAT(joined, HasSubstr("cl_khr_icd "));
}

TEST_F(Devices, AnswerEveryCoreQuery) {
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
       ++name)
    EXPECT_OK(clGetDeviceInfo(device, name, 0, nullptr, nullptr)) << std::hex << name;
  EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_WARP_SIZE_NV, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Devices, FindExtensionFunctions) {
  const auto list = reinterpret_cast<decltype(&clIcdGetPlatformIDsKHR)>(
      clGetExtensionFunctionAddress("clIcdGetPlatformIDsKHR"));
  // On Windows, the name stands for a thunk in this program.
  if (!isWindows) {
    EXPECT_EQ(list, clIcdGetPlatformIDsKHR);
  }
  cl_platform_id listed = nullptr;
  ASSERT_TRUE(list && list(1, &listed, nullptr) == CL_SUCCESS);
  EXPECT_EQ(listed, platform);
  EXPECT_NE(clGetExtensionFunctionAddressForPlatform(platform, "clIcdGetPlatformIDsKHR"), nullptr);
  EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(nullptr, "clIcdGetPlatformIDsKHR"), nullptr);
  EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(platform, "clFinish"), nullptr);
  EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(platform, nullptr), nullptr);
}

TEST_F(Devices, KeepOneReferenceToTheRoot) {
  EXPECT_OK(clReleaseDevice(device));
  EXPECT_OK(clRetainDevice(device));
  EXPECT_EQ(ask<cl_uint>(CL_DEVICE_REFERENCE_COUNT), 1);
}

TEST_F(Devices, RefuseBadPartitions) {
  EXPECT_EQ(split({0}), CL_INVALID_VALUE);
  EXPECT_EQ(split({CL_DEVICE_PARTITION_EQUALLY, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(split({CL_DEVICE_PARTITION_EQUALLY, 1, CL_DEVICE_PARTITION_EQUALLY, 1, 0}),
            CL_INVALID_VALUE);
  EXPECT_EQ(split({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, 3, 0}), CL_INVALID_VALUE);
  if (units == 1) return;
  EXPECT_EQ(split({CL_DEVICE_PARTITION_EQUALLY, units, 0}), CL_DEVICE_PARTITION_FAILED);
  for (const Partition& how : {Partition{CL_DEVICE_PARTITION_EQUALLY, units + 1, 0},
                               Partition{CL_DEVICE_PARTITION_BY_COUNTS, units, 1, 0, 0},
                               Partition{CL_DEVICE_PARTITION_BY_COUNTS, -1, 0, 0}})
    EXPECT_EQ(split(how), CL_INVALID_DEVICE_PARTITION_COUNT);
}

TEST_F(Devices, SplitByTheWidestDomainThatDividesThem) {
  const auto domains = ask<cl_device_affinity_domain>(CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
  const Partition how = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                         CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0};
  std::vector<cl_device_id> parts(units);
  cl_uint count = 0;
  ASSERT_EQ(clCreateSubDevices(device, how.data(), units, parts.data(), &count),
            domains ? CL_SUCCESS : CL_INVALID_VALUE);
  cl_uint total = 0;
  for (const DeviceHandle part : std::span(parts).first(count)) {
    total += ask<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS, part);
    EXPECT_EQ(ask<cl_device_id>(CL_DEVICE_PARENT_DEVICE, part), device);
    EXPECT_THAT(ask<Partition>(CL_DEVICE_PARTITION_TYPE, part),
                ElementsAre(how[0], domains & -domains, 0));
  }
  EXPECT_EQ(total, domains ? units : 0);
}

TEST_F(Devices, PassTheirBuildsOnToSubDevices) {
  if (units == 1) GTEST_SKIP() << "one compute unit cannot be divided";
  const Partition how = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  DeviceHandle part;
  ASSERT_OK(clCreateSubDevices(device, how.data(), 1, part.out(), nullptr));
  const cl_device_id both[] = {part, device};
  context = create(clCreateContext, nullptr, 2, +both, nullptr, nullptr);
  queue = create(clCreateCommandQueue, context, part, 0);

  const ProgramHandle program = createProgram("kernel void k(global int* out) { *out = 5; }");
  ASSERT_OK(clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr));
  EXPECT_EQ(info<cl_build_status>(clGetProgramBuildInfo, program, part, CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_SUCCESS);
  std::vector<int> out(1);
  run(KernelHandle(create(clCreateKernel, program, "k")), {1}, out);
  EXPECT_EQ(out[0], 5);
}

TEST_F(Devices, HaveProgramScopeVariablesOfTheirOwn) {
  if (units == 1) GTEST_SKIP() << "one compute unit cannot be divided";
  const Partition how = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  cl_device_id all[3] = {device};
  ASSERT_OK(clCreateSubDevices(device, how.data(), 2, all + 1, nullptr));
  const DeviceHandle parts[] = {all[1], all[2]};
  context = create(clCreateContext, nullptr, 3, +all, nullptr, nullptr);

  const std::pair<const char*, const char*> counters[] = {
      {"global int total; global int* global calls = &total;", "-cl-std=CL2.0"},
      {"global int total; global int* start() { total = 0; return &total; }"
       "global int* global calls = start();",
       "-cl-std=CLC++"}};
  for (const auto& [variables, options] : counters) {
    // The parts take what was built for the whole, or have a build of their own.
    for (const cl_uint builtFor : {1, 3}) {
      const ProgramHandle program = createProgram(
          std::string(variables) + "kernel void k(global int* out) { *out = ++*calls; }");
      ASSERT_OK(clBuildProgram(program, builtFor, all, options, nullptr, nullptr));
      const KernelHandle kernel = create(clCreateKernel, program, "k");
      std::vector<int> counts;
      for (const size_t turn : {1, 2, 1, 2, 0}) {
        queue = create(clCreateCommandQueue, context, all[turn], 0);
        std::vector<int> out(1);
        run(kernel, {1}, out);
        counts.push_back(out[0]);
      }
      EXPECT_THAT(counts, testing::ElementsAre(1, 1, 2, 2, 1)) << options;
    }
  }
}

TEST_F(Devices, RunEachSubDevicesWorkOnItsOwnCpu) {
  if (units == 1) GTEST_SKIP() << "one compute unit cannot be divided";
  const Partition how = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  cl_device_id parts[2];
  ASSERT_OK(clCreateSubDevices(device, how.data(), 2, parts, nullptr));
  const ContextHandle both = create(clCreateContext, nullptr, 2, parts, nullptr, nullptr);
  EXPECT_EQ(errorOf(clCreateCommandQueue, both.get(), device, 0), CL_INVALID_DEVICE);

  std::vector<Cpus> masks;
  for (const DeviceHandle part : parts) {
    EXPECT_EQ(ask<Partition>(CL_DEVICE_PARTITION_TYPE, part), how);
    const QueueHandle own = create(clCreateCommandQueue, both.get(), part.get(), 0);
    Cpus* mask = &masks.emplace_back();
    const auto readMask = [](void* argument) {
      **static_cast<Cpus**>(argument) = CpuMask::ofThisThread()->cpus();
    };
    ASSERT_OK(clEnqueueNativeKernel(own, readMask, &mask, sizeof(void*), 0, nullptr, nullptr, 0,
                                    nullptr, nullptr));
    ASSERT_OK(clFinish(own));
    EXPECT_EQ(mask->size(), 1);
  }
  EXPECT_NE(masks.front(), masks.back());
}

}  // namespace
}  // namespace weft::test
