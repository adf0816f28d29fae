// Version 2 of cl_khr_icd, with the test in the place of a loader.
#include <CL/cl_icd.h>

#include <dlfcn.h>

#include "support/fixture.h"
#include "support/linux/fork.h"
#include "support/temporary_folder.h"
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

// A copy of the library under another name is a loader of its own.
void* openLoader(const std::string& path, cl_platform_id platform) {
  std::filesystem::copy_file(WEFT_MOCK_LOADER, path);
  void* library = dlopen(path.c_str(), RTLD_NOW);
  using Adopt = bool (*)(cl_platform_id, decltype(&clIcdGetFunctionAddressForPlatformKHR),
                         decltype(&clIcdSetPlatformDispatchDataKHR));
  reinterpret_cast<Adopt>(dlsym(library, "adopt"))(platform, clIcdGetFunctionAddressForPlatformKHR,
                                                   clIcdSetPlatformDispatchDataKHR);
  return library;
}

bool isDispatched(const Rig& rig) {
  const auto tableOf = [](const void* handle) {
    return static_cast<const cl_icd_dispatch*>(startOf(handle).data);
  };
  return tableOf(rig.queue.get())->clFinish(rig.queue) == CL_SUCCESS &&
         tableOf(rig.device)->clRetainDevice(rig.device) == CL_SUCCESS;
}

TEST(TwoLoaders, MayBeClosedInEitherOrder) {
  for (const int closed : {0, 1})
    inFreshProcess([&] {
      const TemporaryFolder folder;
      const Rig beforeBoth;
      void* first = openLoader(folder.path() + "/first.so", beforeBoth.platform);
      const Rig underFirst;
      void* second = openLoader(folder.path() + "/second.so", beforeBoth.platform);
      const Rig underBoth;
      return dlclose(closed == 0 ? first : second) == 0 && isDispatched(beforeBoth) &&
             isDispatched(underFirst) && isDispatched(underBoth) && isDispatched(Rig());
    });
}

}  // namespace
}  // namespace weft::test
