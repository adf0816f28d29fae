// Enqueuing kernels: NDRanges, tasks and native kernels.

#include <cstring>

#include "api/boundary.h"
#include "api/checked_commands.h"
#include "api/handles.h"
#include "api/submit.h"
#include "runtime/buffer.h"
#include "runtime/kernel_launch.h"
#include "runtime/local_size.h"
#include "support/limits.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

// Nothing for a range without work-items.
std::optional<NDRange> checkedRange(cl_uint dimensions, const size_t* offset, const size_t* size) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION,
          "work_dim is {}, and must be 1, 2 or 3", dimensions);
  if (!size || std::find(size, size + dimensions, 0) != size + dimensions) return std::nullopt;
  NDRange range = {dimensions};
  size_t items = 1;
  for (cl_uint d = 0; d < dimensions; ++d) {
    range.globalSize[d] = size[d];
    range.globalOffset[d] = offset ? offset[d] : 0;
    require(range.globalOffset[d] <= SIZE_MAX - size[d], CL_INVALID_GLOBAL_OFFSET,
            "global_work_offset[{0}] plus global_work_size[{0}] does not fit in a size_t", d);
    require(!__builtin_mul_overflow(items, size[d], &items), CL_INVALID_GLOBAL_WORK_SIZE,
            "the product of global_work_size does not fit in a size_t");
  }
  return range;
}

void checkLocalSize(const KernelInfo& kernel, const NDRange& range) {
  const auto [x, y, z] = range.localSize;
  for (cl_uint d = 0; d < range.dimensions; ++d) {
    const size_t local = range.localSize[d];
    require(local > 0, CL_INVALID_WORK_GROUP_SIZE, "local_work_size[{}] is 0", d);
    require(local <= limits::workGroupSize, CL_INVALID_WORK_ITEM_SIZE,
            "local_work_size[{}] is {}, and the device allows {}", d, local, limits::workGroupSize);
    require(kernel.allowsNonUniformGroups || range.globalSize[d] % local == 0,
            CL_INVALID_WORK_GROUP_SIZE,
            "local_work_size[{0}], {1}, does not divide global_work_size[{0}], {2}, and {3} was "
            "built for uniform work-groups",
            d, local, range.globalSize[d], kernel.name);
  }
  if (const std::optional<Size3>& required = kernel.requiredLocalSize)
    require(range.localSize == *required, CL_INVALID_WORK_GROUP_SIZE,
            "local_work_size is ({}, {}, {}), and {} requires ({}, {}, {})", x, y, z, kernel.name,
            (*required)[0], (*required)[1], (*required)[2]);
  const size_t limit = maxWorkGroupSize(kernel);
  require(x * y * z <= limit, CL_INVALID_WORK_GROUP_SIZE,
          "local_work_size makes groups of {} work-items, and {} allows {}", x * y * z, kernel.name,
          limit);
}

Ref<Command> checkedLaunch(cl_command_queue queueHandle, cl_command_type type,
                           cl_kernel kernelHandle, cl_uint dimensions, const size_t* globalOffset,
                           const size_t* globalSize, const size_t* localSize) {
  auto& queue = checked<Queue>(queueHandle);
  const Kernel& kernel = checkedIn<Kernel>(queue.context(), kernelHandle);
  const KernelInfo& info = checkedLaunchable(queue, kernel);
  const std::optional<NDRange> range =
      checkedNDRange(queue, info, dimensions, globalOffset, globalSize, localSize);
  return range ? launchKernel(queue, type, kernel, *range) : makeEmptyCommand(queue, type);
}

}  // namespace

const KernelInfo& weft::checkedLaunchable(const Queue& queue, const Kernel& kernel) {
  const KernelInfo& info = kernel.definitionFor(queue.device()).info();
  kernel.arguments().checkComplete();
  const size_t localBytes = info.localBytes + kernel.arguments().localBytes();
  require(localBytes <= limits::localBytes, CL_OUT_OF_RESOURCES,
          "kernel {} needs {} bytes of local memory, and the device has {}", info.name, localBytes,
          limits::localBytes);
  return info;
}

std::optional<NDRange> weft::checkedNDRange(const Queue& queue, const KernelInfo& kernel,
                                            cl_uint dimensions, const size_t* globalOffset,
                                            const size_t* globalSize, const size_t* localSize) {
  std::optional<NDRange> range = checkedRange(dimensions, globalOffset, globalSize);
  // Left alone, the groups have one item each, which is all the same to a kernel blind to them.
  if (range && (localSize || kernel.seesGroups || kernel.hasBarrier || kernel.requiredLocalSize)) {
    const Size3 chosen =
        localSize ? Size3{}
                  : chooseLocalSize(kernel, range->globalSize, queue.device().computeUnits());
    std::copy_n(localSize ? localSize : chosen.data(), dimensions, range->localSize.begin());
    checkLocalSize(kernel, *range);
  }
  return range;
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
    const std::optional<NDRange> range = checkedRange(dimensions, globalOffset, globalSize);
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
