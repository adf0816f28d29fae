// The least of a loader for version 2 of cl_khr_icd. Its table goes when the library is unloaded.
#include <CL/cl_icd.h>

namespace {

cl_icd_dispatch table;

}  // namespace

extern "C" [[gnu::visibility("default")]] bool adopt(cl_platform_id platform,
                                                     void* (*find)(cl_platform_id, const char*),
                                                     cl_int (*setData)(cl_platform_id, void*)) {
  table.clFinish = reinterpret_cast<decltype(table.clFinish)>(find(platform, "clFinish"));
  table.clRetainDevice =
      reinterpret_cast<decltype(table.clRetainDevice)>(find(platform, "clRetainDevice"));
  return setData(platform, &table) == CL_SUCCESS;
}
