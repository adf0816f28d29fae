// Enqueuing a function of the application's.
#include "runtime/commands/native_kernel.h"

#include "api/boundary.h"
#include "api/handles.h"
#include "api/submit.h"

using namespace weft;

cl_int clEnqueueNativeKernel(cl_command_queue queueHandle, void(CL_CALLBACK* function)(void*),
                             void* args, size_t argsBytes, cl_uint bufferCount,
                             const cl_mem* bufferHandles, const void** locations, cl_uint numEvents,
                             const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    require(function, CL_INVALID_VALUE, "user_func is NULL");
    require((args != nullptr) == (argsBytes > 0), CL_INVALID_VALUE,
            "args must be NULL exactly when cb_args is 0, and cb_args is {}", argsBytes);
    require(args || bufferCount == 0, CL_INVALID_VALUE, "args is NULL, and num_mem_objects is {}",
            bufferCount);
    require(
        (bufferHandles != nullptr) == (bufferCount > 0) &&
            (locations != nullptr) == (bufferCount > 0),
        CL_INVALID_VALUE,
        "mem_list and args_mem_loc must be NULL exactly when num_mem_objects is 0, and it is {}",
        bufferCount);

    std::vector<NativeBuffer> buffers;
    for (cl_uint i = 0; i < bufferCount; ++i) {
      Buffer* buffer = bufferHandles[i]
                           ? &checkedIn<Buffer>(queue.context(), bufferHandles[i], "mem_list")
                           : nullptr;
      const size_t at =
          reinterpret_cast<uintptr_t>(locations[i]) - reinterpret_cast<uintptr_t>(args);
      require(at < argsBytes && argsBytes - at >= sizeof(void*), CL_INVALID_VALUE,
              "args_mem_loc[{}] does not point into args", i);
      buffers.push_back({buffer, at});
    }
    submit(launchNativeKernel(queue, function, {static_cast<const std::byte*>(args), argsBytes},
                              std::move(buffers)),
           {numEvents, waitList, event});
  });
}
