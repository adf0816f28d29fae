// Version 2 of cl_khr_icd: the loader builds the dispatch table, and every object points to that.
#include "api/boundary.h"
#include "api/handles.h"
#include "dispatch_table.h"
#include "os/shared_library.h"
#include "runtime/objects/platform.h"
#include "weft/cl_newer.h"

using namespace weft;

void* clIcdGetFunctionAddressForPlatformKHR(cl_platform_id platform, const char* name) {
  return apiCreate(platform, nullptr, [&] {
    checked<Platform>(platform);
    return name ? findDispatchEntry(name) : nullptr;
  });
}

// An object has room for one loader's data, and may be passed to any loader. So from the second
// loader on, objects get the driver's own table, which serves them all and is never freed. Those
// that were made before keep the first loader's data, and so that loader has to stay.
cl_int clIcdSetPlatformDispatchDataKHR(cl_platform_id platformHandle, void* data) {
  const void* caller = __builtin_return_address(0);
  return apiCall(platformHandle, [&] {
    auto& platform = checked<Platform>(platformHandle);
    static constinit std::atomic<bool> hasLoader = false;
    if (!hasLoader.exchange(true))
      keepLibraryLoaded(caller);
    else if (data != platform.loaderData)
      data = ownLoaderData();
    platform.loaderData = data;
    for (Device* device : Device::roots()) device->loaderData = data;
    Handle::loaderDataOfPlatform = data;
  });
}
