// Version 2 of cl_khr_icd, with the test in the place of a loader.
#include <CL/cl_icd.h>

#include "support/fixture.h"
#include "weft/cl_newer.h"

namespace weft::test {
namespace {

struct ObjectStart {
  const cl_icd_dispatch* table;
  void* data;
};

const ObjectStart& startOf(const void* handle) { return *static_cast<const ObjectStart*>(handle); }

using ManagedDispatch = Fixture;

TEST_F(ManagedDispatch, IsOfferedByTwoTags) {
  const cl_icd_dispatch& table = *startOf(platform).table;
  EXPECT_EQ(reinterpret_cast<intptr_t>(table.clGetPlatformIDs), CL_ICD2_TAG_KHR);
  EXPECT_EQ(reinterpret_cast<intptr_t>(table.clUnloadCompiler), CL_ICD2_TAG_KHR);
  for (const char* name :
       {"clIcdGetFunctionAddressForPlatformKHR", "clIcdSetPlatformDispatchDataKHR"})
    EXPECT_NE(clGetExtensionFunctionAddress(name), nullptr);
}

TEST_F(ManagedDispatch, FindsEntriesByName) {
  const auto find = [&](const char* name) {
    return clIcdGetFunctionAddressForPlatformKHR(platform, name);
  };
  EXPECT_EQ(find("clFinish"), reinterpret_cast<void*>(startOf(platform).table->clFinish));
  EXPECT_NE(find("clGetKernelSuggestedLocalWorkSize"), nullptr);
  EXPECT_EQ(find("clFinishAll"), nullptr);
  EXPECT_EQ(find(nullptr), nullptr);
  EXPECT_EQ(clIcdGetFunctionAddressForPlatformKHR(nullptr, "clFinish"), nullptr);
}

TEST_F(ManagedDispatch, PassesTheLoadersDataOn) {
  static int data;
  EXPECT_EQ(clIcdSetPlatformDispatchDataKHR(nullptr, &data), CL_INVALID_PLATFORM);
  ASSERT_OK(clIcdSetPlatformDispatchDataKHR(platform, &data));
  EventHandle marker;
  ASSERT_OK(clEnqueueMarker(queue, marker.out()));
  EXPECT_EQ(startOf(platform).data, &data);
  EXPECT_EQ(startOf(device).data, &data);
  EXPECT_EQ(startOf(marker.get()).data, &data);
  EXPECT_EQ(startOf(createBuffer(4).get()).data, &data);
}

}  // namespace
}  // namespace weft::test
