// cl_intel_unified_shared_memory. Host, device and shared allocations are all plain memory of the
// process, so migrations and advice only take their place in the order.
#include <CL/cl_ext.h>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/byte_commands.h"
#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/property_list.h"
#include "api/submit.h"
#include "runtime/memory/blocking_free.h"
#include "runtime/memory/free_shared.h"

using namespace weft;

namespace {

void checkAllocationFlags(cl_unified_shared_memory_type_intel type,
                          cl_mem_alloc_flags_intel flags) {
  constexpr cl_mem_alloc_flags_intel placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const cl_mem_alloc_flags_intel unknown =
      flags & ~(placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL);
  require(!unknown, CL_INVALID_PROPERTY, "CL_MEM_ALLOC_FLAGS_INTEL has the unknown bits {:#x}",
          unknown);
  require(type == CL_MEM_TYPE_SHARED_INTEL || !(flags & placements), CL_INVALID_PROPERTY,
          "CL_MEM_ALLOC_FLAGS_INTEL has an initial placement, which is for shared allocations");
  require((flags & placements) != placements, CL_INVALID_PROPERTY,
          "CL_MEM_ALLOC_FLAGS_INTEL has both initial placements");
}

void* allocate(Context& context, cl_unified_shared_memory_type_intel type, cl_device_id device,
               const cl_mem_properties_intel* properties, size_t size, cl_uint alignment) {
  // The extension allows only the size of the largest type. Intel's drivers allow a page, and
  // HIP's host allocations ask for one.
  constexpr size_t mostAlignment = 4096;
  checkAlignment(alignment, mostAlignment);
  SvmAllocation allocation{.unifiedType = type, .device = device};
  readProperties(properties, CL_INVALID_PROPERTY, [&](auto name, auto value) {
    require(name == CL_MEM_ALLOC_FLAGS_INTEL, CL_INVALID_PROPERTY,
            "properties has the unknown name {:#x}", name);
    checkAllocationFlags(type, value);
    allocation.flags = value;
  });
  checkAllocationSize(size);
  try {
    void* pointer = context.svm().allocate(size, alignment, allocation);
    if (checksHost()) [[unlikely]]
      noteAllocated(context, pointer);
    return pointer;
  } catch (const Error& error) {
    // The extension does not have the error code of memory objects.
    fail(CL_OUT_OF_RESOURCES, "{}", error.what());
  }
}

// Memory from clSVMAlloc is as unknown as the application's own.
SvmAllocation unifiedAllocationAt(Context& context, const void* pointer) {
  const SvmAllocation found = context.svm().describe(pointer);
  return found.isUnified() ? found : SvmAllocation{.unifiedType = CL_MEM_TYPE_UNKNOWN_INTEL};
}

void checkFreeable(Context& context, const void* pointer) {
  require(unifiedAllocationAt(context, pointer).bytes.data() == pointer, CL_INVALID_VALUE,
          "ptr {} is not the start of a unified allocation of this context, or is already freed",
          pointer);
}

// It has nothing to do, but a blocking free waits for it.
Ref<Command> makeHint(Queue& queue, cl_command_type type, const void* pointer) {
  Ref<Command> command = makeEmptyCommand(queue, type);
  command->noteUseOf(pointer, nullptr);
  return command;
}

}  // namespace

void* clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel* properties,
                          size_t size, cl_uint alignment, cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return allocate(checked<Context>(context), CL_MEM_TYPE_HOST_INTEL, nullptr, properties, size,
                    alignment);
  });
}

void* clDeviceMemAllocINTEL(cl_context contextHandle, cl_device_id device,
                            const cl_mem_properties_intel* properties, size_t size,
                            cl_uint alignment, cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    checkedDeviceOf(context, device);
    return allocate(context, CL_MEM_TYPE_DEVICE_INTEL, device, properties, size, alignment);
  });
}

void* clSharedMemAllocINTEL(cl_context contextHandle, cl_device_id device,
                            const cl_mem_properties_intel* properties, size_t size,
                            cl_uint alignment, cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    if (device) checkedDeviceOf(context, device);
    return allocate(context, CL_MEM_TYPE_SHARED_INTEL, device, properties, size, alignment);
  });
}

cl_int clMemFreeINTEL(cl_context contextHandle, void* pointer) {
  const HostCall scope(__func__);
  return apiCall(contextHandle, [&] {
    auto& context = checked<Context>(contextHandle);
    checkFreeable(context, pointer);
    freeShared(context, pointer);
  });
}

cl_int clMemBlockingFreeINTEL(cl_context contextHandle, void* pointer) {
  return apiCall(contextHandle, [&] {
    auto& context = checked<Context>(contextHandle);
    checkFreeable(context, pointer);
    if (pointer) freeAfterUse(context, context.svm().describe(pointer));
  });
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void* pointer, cl_mem_info_intel name,
                              size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(context, [&] {
    const SvmAllocation allocation = unifiedAllocationAt(checked<Context>(context), pointer);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_MEM_ALLOC_TYPE_INTEL:
        return answer.set<cl_unified_shared_memory_type_intel>(allocation.unifiedType);
      case CL_MEM_ALLOC_BASE_PTR_INTEL: return answer.set<void*>(allocation.bytes.data());
      case CL_MEM_ALLOC_SIZE_INTEL: return answer.set<size_t>(allocation.bytes.size());
      case CL_MEM_ALLOC_DEVICE_INTEL: return answer.set<cl_device_id>(allocation.device);
      case CL_MEM_ALLOC_FLAGS_INTEL: return answer.set<cl_mem_alloc_flags_intel>(allocation.flags);
      default: rejectQuery(name);
    }
  });
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queueHandle, void* pointer, const void* pattern,
                             size_t patternSize, size_t size, cl_uint numEvents,
                             const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedPointerFill(checked<Queue>(queueHandle), CL_COMMAND_MEMFILL_INTEL, "dst_ptr",
                              pointer, pattern, patternSize, size),
           {numEvents, waitList, event});
  });
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queueHandle, cl_bool blocking, void* targetPointer,
                            const void* sourcePointer, size_t size, cl_uint numEvents,
                            const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedPointerCopy(checked<Queue>(queueHandle), CL_COMMAND_MEMCPY_INTEL, targetPointer,
                              sourcePointer, size),
           {numEvents, waitList, event}, blocking);
  });
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queueHandle, const void* pointer, size_t,
                                cl_mem_migration_flags flags, cl_uint numEvents,
                                const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    checkMigrationFlags(flags);
    submit(makeHint(queue, CL_COMMAND_MIGRATEMEM_INTEL, pointer), {numEvents, waitList, event});
  });
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue queueHandle, const void* pointer, size_t,
                               cl_mem_advice_intel advice, cl_uint numEvents,
                               const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    require(advice == 0, CL_INVALID_VALUE, "advice is {:#x}, and the extension defines none",
            advice);
    submit(makeHint(queue, CL_COMMAND_MEMADVISE_INTEL, pointer), {numEvents, waitList, event});
  });
}
