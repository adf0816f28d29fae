// Enqueuing kernels: NDRanges and tasks.

#include "api/boundary.h"
#include "api/checked_commands.h"
#include "api/handles.h"
#include "api/submit.h"
#include "runtime/host_checks/gpu_limits.h"
#include "runtime/host_checks/operands.h"
#include "runtime/launch/kernel_launch.h"
#include "runtime/launch/local_size.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

Ref<Command> checkedLaunch(cl_command_queue queueHandle, cl_command_type type,
                           cl_kernel kernelHandle, cl_uint dimensions, const size_t* globalOffset,
                           const size_t* globalSize, const size_t* localSize) {
  auto& queue = checked<Queue>(queueHandle);
  const Kernel& kernel = checkedIn<Kernel>(queue.context(), kernelHandle);
  const KernelInfo& info = checkedLaunchable(queue, kernel);
  const std::optional<NDRange> range =
      checkedNDRange(info, dimensions, globalOffset, globalSize, localSize);
  if (!range) return makeEmptyCommand(queue, type);
  Ref<Command> command = launchKernel(queue, type, kernel, *range);
  kernel.describeUse(command->memoryUse());
  if (checksHost()) [[unlikely]] {
    noteArguments(*command, kernel);
    checkGpuLimits(traceOf(*command)->site, kernel, *range);
  }
  return command;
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
    const Size3 chosen = chooseLocalSize(info, range->globalSize);
    std::copy_n(chosen.begin(), dimensions, localSize);
  });
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue, cl_kernel kernel,
                                            cl_uint dimensions, const size_t* globalOffset,
                                            const size_t* globalSize, size_t* localSize) {
  return clGetKernelSuggestedLocalWorkSize(queue, kernel, dimensions, globalOffset, globalSize,
                                           localSize);
}
