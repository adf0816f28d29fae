// Enqueuing kernels: NDRanges, tasks and native kernels.

#include <cstring>

#include "api/boundary.h"
#include "api/checked_commands.h"
#include "api/handles.h"
#include "api/submit.h"
#include "runtime/buffer.h"
#include "runtime/kernel_launch.h"
#include "runtime/local_size.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

Ref<Command> checkedLaunch(cl_command_queue queueHandle, cl_command_type type,
                           cl_kernel kernelHandle, cl_uint dimensions, const size_t* globalOffset,
                           const size_t* globalSize, const size_t* localSize) {
  auto& queue = checked<Queue>(queueHandle);
  const Kernel& kernel = checkedIn<Kernel>(queue.context(), kernelHandle);
  const KernelInfo& info = checkedLaunchable(queue, kernel);
  const std::optional<NDRange> range = checkedNDRange(
      info, queue.device().computeUnits(), dimensions, globalOffset, globalSize, localSize);
  return range ? launchKernel(queue, type, kernel, *range) : makeEmptyCommand(queue, type);
}

}  // namespace

const KernelInfo& weft::checkedLaunchable(const Queue& queue, const Kernel& kernel) {
  const KernelInfo& info = kernel.definitionFor(queue.device()).info();
  kernel.arguments().checkComplete();
  kernel.arguments().checkLocalMemory(info);
  return info;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* globalOffset, const size_t* globalSize,
                              const size_t* localSize, cl_uint numEvents, const cl_event* waitList,
                              cl_event* event) {
  return apiCall(queue, [&] {
    submit(checkedLaunch(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, globalOffset,
                         globalSize, localSize),
           {numEvents, waitList, event});
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint numEvents,
                     const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    const size_t one = 1;
    submit(checkedLaunch(queue, CL_COMMAND_TASK, kernel, 1, nullptr, &one, &one),
           {numEvents, waitList, event});
  });
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queueHandle, cl_kernel kernelHandle,
                                         cl_uint dimensions, const size_t* globalOffset,
                                         const size_t* globalSize, size_t* localSize) {
  return apiCall(queueHandle, [&] {
    const Queue& queue = checked<Queue>(queueHandle);
    const KernelInfo& info =
        checkedLaunchable(queue, checkedIn<Kernel>(queue.context(), kernelHandle));
    const std::optional<NDRange> range = checkedGlobalRange(dimensions, globalOffset, globalSize);
    require(range.has_value(), CL_INVALID_GLOBAL_WORK_SIZE,
            "global_work_size is NULL or holds a zero");
    require(localSize, CL_INVALID_VALUE, "suggested_local_work_size is NULL");
    const Size3 chosen = chooseLocalSize(info, range->globalSize, queue.device().computeUnits());
    std::copy_n(chosen.begin(), dimensions, localSize);
  });
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue, cl_kernel kernel,
                                            cl_uint dimensions, const size_t* globalOffset,
                                            const size_t* globalSize, size_t* localSize) {
  return clGetKernelSuggestedLocalWorkSize(queue, kernel, dimensions, globalOffset, globalSize,
                                           localSize);
}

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

    Storage copy;
    if (args) {
      copy = Storage(argsBytes);
      std::memcpy(copy.bytes().data(), args, argsBytes);
    }
    std::vector<Ref<Buffer>> buffers;
    for (cl_uint i = 0; i < bufferCount; ++i) {
      Buffer* buffer = bufferHandles[i]
                           ? &checkedIn<Buffer>(queue.context(), bufferHandles[i], "mem_list")
                           : nullptr;
      const size_t at =
          reinterpret_cast<uintptr_t>(locations[i]) - reinterpret_cast<uintptr_t>(args);
      require(at < argsBytes && argsBytes - at >= sizeof(void*), CL_INVALID_VALUE,
              "args_mem_loc[{}] does not point into args", i);
      const void* address = buffer ? buffer->data() : nullptr;
      std::memcpy(&copy.bytes()[at], &address, sizeof address);
      buffers.emplace_back(buffer);
    }
    auto work = [&executor = queue.device().executor(), function, copy = std::move(copy),
                 buffers = std::move(buffers)] {
      executor.forEachChunk(1, [&](uint32_t) { function(copy.bytes().data()); });
    };
    submit(makeCommand(queue, CL_COMMAND_NATIVE_KERNEL, std::move(work)),
           {numEvents, waitList, event});
  });
}
