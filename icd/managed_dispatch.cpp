// Version 2 of cl_khr_icd: the loader builds the dispatch table, and every object points to that.
#include "api/boundary.h"
#include "api/handles.h"
#include "dispatch_table.h"
#include "runtime/platform.h"
#include "weft/cl_newer.h"

using namespace weft;

void* clIcdGetFunctionAddressForPlatformKHR(cl_platform_id platform, const char* name) {
  return apiCreate(platform, nullptr, [&] {
    checked<Platform>(platform);
    return name ? findDispatchEntry(name) : nullptr;
  });
}

// The root device outlives a loader that is closed and opened again, so it follows the platform.
cl_int clIcdSetPlatformDispatchDataKHR(cl_platform_id platform, void* data) {
  return apiCall(platform, [&] {
    checked<Platform>(platform).loaderData = data;
    Device::root().loaderData = data;
    Handle::loaderDataOfPlatform = data;
  });
}
