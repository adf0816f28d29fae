// Creating kernel objects, and asking about them.

#include "runtime/objects/kernel.h"

#include <CL/cl_ext.h>

#include <cstring>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "runtime/launch/local_size.h"
#include "support/sizes.h"

using namespace weft;

namespace {

const KernelInfo& infoOnDevice(const Kernel& kernel, cl_device_id deviceHandle) {
  const std::span<const Ref<Device>> devices = kernel.program().devices();
  require(deviceHandle || devices.size() == 1, CL_INVALID_DEVICE,
          "device is NULL, and the kernel has {} devices", devices.size());
  if (!deviceHandle) return kernel.info();
  // The kernel's devices are those of its context, even where the program has fewer.
  return kernel.definitionFor(checkedDeviceOf(kernel.context(), deviceHandle)).info();
}

// The local size that is given as input_value.
Size3 checkedGroupSize(size_t inputSize, const void* input) {
  require(input, CL_INVALID_VALUE, "input_value is NULL");
  require(inputSize > 0 && inputSize <= sizeof(Size3) && inputSize % sizeof(size_t) == 0,
          CL_INVALID_VALUE, "input_value_size is {}, which is not that of one to three size_t",
          inputSize);
  Size3 size = {1, 1, 1};
  std::memcpy(size.data(), input, inputSize);
  return size;
}

// Zeros if no launch with so many dimensions can have that many sub-groups, all of them full.
Size3 localSizeForSubGroups(const KernelInfo& kernel, size_t dimensions, size_t inputSize,
                            const void* input) {
  require(input, CL_INVALID_VALUE, "input_value is NULL");
  require(inputSize == sizeof(size_t), CL_INVALID_VALUE,
          "input_value_size is {}, which is not that of a size_t", inputSize);
  const size_t count = *static_cast<const size_t*>(input);
  if (count == 0 || count > maxWorkGroupSize(kernel) / kernel.subGroupSize) return {};
  if (count != kernel.requiredSubGroupCount.value_or(count)) return {};
  const Size3 size = kernel.requiredLocalSize.value_or(Size3{count * kernel.subGroupSize, 1, 1});
  const auto isOne = [](size_t extent) { return extent == 1; };
  const bool fits = std::ranges::all_of(std::span(size).subspan(dimensions), isOne);
  return fits && volume(size) == count * kernel.subGroupSizeIn(size) ? size : Size3{};
}

}  // namespace

cl_kernel clCreateKernel(cl_program programHandle, const char* name, cl_int* errorCode) {
  return apiCreate(programHandle, errorCode, [&] {
    const Program::Attachment attachment(checked<Program>(programHandle));
    require(name, CL_INVALID_VALUE, "kernel_name is NULL");
    return make<Kernel>(attachment, name);
  });
}

cl_int clCreateKernelsInProgram(cl_program programHandle, cl_uint capacity, cl_kernel* kernels,
                                cl_uint* countResult) {
  const HostCall scope(__func__);
  return apiCall(programHandle, [&] {
    const Program::Attachment attachment(checked<Program>(programHandle));
    std::vector<Ref<Kernel>> created;
    for (const KernelInfo& info : attachment.executable()->program().kernels) {
      try {
        created.push_back(make<Kernel>(attachment, info.name));
      } catch (const Error& error) {
        if (error.code() != CL_INVALID_KERNEL_DEFINITION) throw;
      }
    }
    require(!kernels || capacity >= created.size(), CL_INVALID_VALUE,
            "num_kernels is {}, and the program has {} kernels", capacity, created.size());
    if (kernels) std::ranges::transform(created, kernels, handOut<Kernel>);
    if (countResult) *countResult = created.size();
  });
}

cl_kernel clCloneKernel(cl_kernel sourceHandle, cl_int* errorCode) {
  return apiCreate(sourceHandle, errorCode,
                   [&] { return make<Kernel>(checked<Kernel>(sourceHandle, "source_kernel")); });
}

cl_int clRetainKernel(cl_kernel kernel) {
  return apiCall(kernel, [&] { retainHandle<Kernel>(kernel); });
}

cl_int clReleaseKernel(cl_kernel kernel) {
  return apiCall(kernel, [&] { releaseHandle<Kernel>(kernel); });
}

cl_int clGetKernelInfo(cl_kernel kernelHandle, cl_kernel_info name, size_t capacity, void* value,
                       size_t* sizeResult) {
  return apiCall(kernelHandle, [&] {
    const Kernel& kernel = checked<Kernel>(kernelHandle);
    const KernelInfo& info = kernel.info();
    const bool isFromSource = kernel.program().origin() == Program::Origin::source;
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_KERNEL_FUNCTION_NAME: return answer.setString(info.name);
      case CL_KERNEL_NUM_ARGS: return answer.set<cl_uint>(info.arguments.size());
      case CL_KERNEL_REFERENCE_COUNT: return answer.set<cl_uint>(kernel.applicationCount());
      case CL_KERNEL_CONTEXT: return answer.set<cl_context>(&kernel.context());
      case CL_KERNEL_PROGRAM: return answer.set<cl_program>(&kernel.program());
      case CL_KERNEL_ATTRIBUTES: return answer.setString(isFromSource ? info.attributes : "");
      default: rejectQuery(name);
    }
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernelHandle, cl_device_id device,
                                cl_kernel_work_group_info name, size_t capacity, void* value,
                                size_t* sizeResult) {
  return apiCall(kernelHandle, [&] {
    const Kernel& kernel = checked<Kernel>(kernelHandle);
    const KernelInfo& info = infoOnDevice(kernel, device);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_KERNEL_WORK_GROUP_SIZE: return answer.set<size_t>(maxWorkGroupSize(info));
      case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer.set<Size3>(info.requiredLocalSize.value_or(Size3{}));
      case CL_KERNEL_LOCAL_MEM_SIZE:
        return answer.set<cl_ulong>(info.localBytes + kernel.arguments().localBytes());
      case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer.set<size_t>(info.subGroupSize);
      // No code has been generated yet, so this is all that could be spilled.
      case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
      case CL_KERNEL_PRIVATE_MEM_SIZE: return answer.set<cl_ulong>(info.privateBytes);
      case CL_KERNEL_GLOBAL_WORK_SIZE:
        fail(CL_INVALID_VALUE, "param_name CL_KERNEL_GLOBAL_WORK_SIZE is for built-in kernels");
      default: rejectQuery(name);
    }
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernelHandle, cl_device_id device,
                               cl_kernel_sub_group_info name, size_t inputSize, const void* input,
                               size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(kernelHandle, [&] {
    const KernelInfo& info = infoOnDevice(checked<Kernel>(kernelHandle), device);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return answer.set<size_t>(info.subGroupSizeIn(checkedGroupSize(inputSize, input)));
      case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return answer.set<size_t>(subGroupsIn(info, checkedGroupSize(inputSize, input)));
      case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
        const size_t dimensions = value ? std::clamp<size_t>(capacity / sizeof(size_t), 1, 3) : 3;
        const Size3 size = localSizeForSubGroups(info, dimensions, inputSize, input);
        return answer.setArray(std::span(size).first(dimensions));
      }
      case CL_KERNEL_MAX_NUM_SUB_GROUPS: return answer.set<size_t>(mostSubGroups(info));
      case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return answer.set<size_t>(info.requiredSubGroupCount.value_or(0));
      case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return answer.set<size_t>(info.requiredSubGroupSize.value_or(0));
      default: rejectQuery(name);
    }
  });
}
