// Setting a kernel's arguments, and asking about them.
#include "api/kernel_arguments.h"

#include <cstring>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "runtime/host_checks/command_checks.h"
#include "runtime/images/image.h"
#include "runtime/images/sampler.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/pipe.h"
#include "runtime/objects/device_queue.h"
#include "runtime/objects/kernel.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

const ArgumentInfo& checkedArgument(const Kernel& kernel, cl_uint index) {
  const KernelInfo& info = kernel.info();
  require(index < info.arguments.size(), CL_INVALID_ARG_INDEX,
          "arg_index is {}, and {} has {} arguments", index, info.name, info.arguments.size());
  return info.arguments[index];
}

void checkSize(const ArgumentInfo& argument, size_t size, size_t expected) {
  require(size == expected, CL_INVALID_ARG_SIZE, "arg_size is {}, and {} {} takes {}", size,
          argument.typeName, argument.name, expected);
}

// Null if arg_value is NULL or points to NULL.
template <class HandleType>
HandleType handleAt(const ArgumentInfo& argument, size_t size, const void* value) {
  checkSize(argument, size, sizeof(void*));
  HandleType handle = nullptr;
  if (value) std::memcpy(&handle, value, sizeof(void*));
  return handle;
}

Buffer& checkedBuffer(const Context& context, const ArgumentInfo& argument, cl_mem handle) {
  auto& buffer = checkedIn<Buffer>(context, handle, "*arg_value");
  require(!buffer.isImmutable() || argument.kind == ArgumentKind::constantPointer ||
              argument.typeQualifier & CL_KERNEL_ARG_TYPE_CONST,
          CL_INVALID_ARG_VALUE,
          "*arg_value is CL_MEM_IMMUTABLE_EXT, and {} points to neither const nor constant memory",
          argument.name);
  return buffer;
}

Image& checkedImage(const Context& context, const ArgumentInfo& argument, cl_mem handle) {
  auto& image = checkedIn<Image>(context, handle, "*arg_value");
  require(image.type() == argument.imageType, CL_INVALID_MEM_OBJECT,
          "*arg_value is {}, and {} has type {}", image.layout().shape.noun, argument.name,
          argument.typeName);
  require(!argument.typeName.ends_with("_depth_t") ||
              image.layout().format.image_channel_order == CL_DEPTH,
          CL_INVALID_MEM_OBJECT, "*arg_value is not a CL_DEPTH image, and {} has type {}",
          argument.name, argument.typeName);
  require(argument.accessQualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY ||
              !(image.flags() & CL_MEM_WRITE_ONLY),
          CL_INVALID_ARG_VALUE, "*arg_value is CL_MEM_WRITE_ONLY, and {} is read_only",
          argument.name);
  require(argument.accessQualifier != CL_KERNEL_ARG_ACCESS_WRITE_ONLY || image.kernelsMayWrite(),
          CL_INVALID_ARG_VALUE, "*arg_value is {}, and {} is write_only",
          image.isImmutable() ? "CL_MEM_IMMUTABLE_EXT" : "CL_MEM_READ_ONLY", argument.name);
  return image;
}

}  // namespace

void weft::setPointerArgument(Kernel& kernel, cl_uint index, const void* pointer) {
  const ArgumentInfo& argument = checkedArgument(kernel, index);
  require(argument.kind == ArgumentKind::globalPointer ||
              argument.kind == ArgumentKind::constantPointer,
          CL_INVALID_ARG_VALUE,
          "arg_value is a pointer, and {} is not one to global or constant memory", argument.name);
  kernel.arguments().setPointer(index, pointer);
}

void weft::setArgument(Kernel& kernel, cl_uint index, size_t size, const void* value) {
  const ArgumentInfo& argument = checkedArgument(kernel, index);
  const Context& context = kernel.context();
  KernelArguments& arguments = kernel.arguments();
  switch (argument.kind) {
    case ArgumentKind::value:
      checkSize(argument, size, argument.size);
      require(value, CL_INVALID_ARG_VALUE, "arg_value is NULL, and {} is passed by value",
              argument.name);
      return arguments.setValue(index, value);
    case ArgumentKind::globalPointer:
    case ArgumentKind::constantPointer: {
      auto handle = handleAt<cl_mem>(argument, size, value);
      return arguments.setBuffer(index,
                                 handle ? &checkedBuffer(context, argument, handle) : nullptr);
    }
    case ArgumentKind::localPointer:
      require(!value, CL_INVALID_ARG_VALUE, "arg_value is not NULL, and {} is in local memory",
              argument.name);
      return arguments.setLocal(index, size);
    case ArgumentKind::image:
      return arguments.setImage(
          index, checkedImage(context, argument, handleAt<cl_mem>(argument, size, value)));
    case ArgumentKind::sampler:
      return arguments.setSampler(
          index,
          checkedIn<Sampler>(context, handleAt<cl_sampler>(argument, size, value), "*arg_value"));
    case ArgumentKind::pipe:
      return arguments.setBuffer(
          index, &checkedIn<Pipe>(context, handleAt<cl_mem>(argument, size, value), "*arg_value"));
    case ArgumentKind::deviceQueue: {
      const auto& queue = checked<DeviceQueue>(handleAt<cl_command_queue>(argument, size, value),
                                               "*arg_value", CL_INVALID_DEVICE_QUEUE);
      require(&queue.context() == &context, CL_INVALID_DEVICE_QUEUE,
              "*arg_value belongs to another context");
      return arguments.setValue(index, value);
    }
  }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return apiCall(kernel, [&] { setArgument(checked<Kernel>(kernel), index, size, value); });
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  return apiCall(kernel, [&] { setPointerArgument(checked<Kernel>(kernel), index, pointer); });
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void* pointer) {
  return apiCall(kernel, [&] { setPointerArgument(checked<Kernel>(kernel), index, pointer); });
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernelHandle, cl_uint index,
                                      cl_mem_device_address_ext address) {
  return apiCall(kernelHandle, [&] {
    auto& kernel = checked<Kernel>(kernelHandle);
    const ArgumentInfo& argument = checkedArgument(kernel, index);
    require(argument.kind == ArgumentKind::globalPointer, CL_INVALID_ARG_INDEX,
            "arg_index is {}, and {} is not a pointer to global memory", index, argument.name);
    kernel.arguments().setPointer(index, reinterpret_cast<const void*>(address));
  });
}

// Kernels share the host's address space, and the compiler sees for itself whether one follows
// pointers that are not among its arguments. So this only tells a blocking free what to wait for.
void weft::setExecInfo(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  require(value || size == 0, CL_INVALID_VALUE, "param_value is NULL");
  const auto checkedFlag = [&] {
    require(size == sizeof(cl_bool), CL_INVALID_VALUE,
            "param_value_size is {}, which is not that of a cl_bool", size);
    return *static_cast<const cl_bool*>(value) != CL_FALSE;
  };
  MemoryUse use{};
  switch (name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
      require(size % sizeof(void*) == 0, CL_INVALID_VALUE,
              "param_value_size is {}, which is not that of an array of pointers", size);
      if (kernel.context().svm().hasHadUnified())
        use.addPointersIn({static_cast<const std::byte*>(value), size});
      break;
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM: checkedFlag(); break;
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
      if (checkedFlag()) use.addAllOf(CL_MEM_TYPE_HOST_INTEL);
      break;
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
      if (checkedFlag()) use.addAllOf(CL_MEM_TYPE_DEVICE_INTEL);
      break;
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
      if (checkedFlag()) use.addAllOf(CL_MEM_TYPE_SHARED_INTEL);
      break;
    default: rejectQuery(name);
  }
  if (checksHost()) [[unlikely]]
    noteIndirectPointers();
  kernel.indirectUse(name) = std::move(use);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                           const void* value) {
  return apiCall(kernel, [&] { setExecInfo(checked<Kernel>(kernel), name, size, value); });
}

cl_int clGetKernelArgInfo(cl_kernel kernelHandle, cl_uint index, cl_kernel_arg_info name,
                          size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(kernelHandle, [&] {
    const Kernel& kernel = checked<Kernel>(kernelHandle);
    const ArgumentInfo& argument = checkedArgument(kernel, index);
    require(kernel.info().hasArgumentInfo, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the kernel's program was built without -cl-kernel-arg-info");
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return answer.set<cl_kernel_arg_address_qualifier>(argument.addressQualifier);
      case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer.set<cl_kernel_arg_access_qualifier>(argument.accessQualifier);
      case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer.set<cl_kernel_arg_type_qualifier>(argument.typeQualifier);
      case CL_KERNEL_ARG_TYPE_NAME: return answer.setString(argument.typeName);
      case CL_KERNEL_ARG_NAME: return answer.setString(argument.name);
      default: rejectQuery(name);
    }
  });
}
