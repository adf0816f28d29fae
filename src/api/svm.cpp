// Shared virtual memory. Kernels see the whole process, so any pointer will do, and maps and
// migrations only take their place in the order.
#include "api/boundary.h"
#include "api/byte_commands.h"
#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/parameters.h"
#include "api/submit.h"
#include "runtime/host_checks/operands.h"
#include "runtime/memory/free_shared.h"

using namespace weft;

namespace {

constexpr size_t maxAlignment = 4096;

void checkSvmFlags(cl_svm_mem_flags flags) {
  constexpr cl_svm_mem_flags sharing = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  require(!(flags & ~(sharing | kernelAccess)), CL_INVALID_VALUE,
          "flags has the bits {:#x}, which shared memory cannot have",
          flags & ~(sharing | kernelAccess));
  checkMemoryFlags(flags & kernelAccess);
  require((flags & sharing) != CL_MEM_SVM_ATOMICS, CL_INVALID_VALUE,
          "flags has CL_MEM_SVM_ATOMICS without CL_MEM_SVM_FINE_GRAIN_BUFFER");
}

}  // namespace

void* clSVMAlloc(cl_context contextHandle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return apiCreate(contextHandle, nullptr, [&] {
    auto& context = checked<Context>(contextHandle);
    checkSvmFlags(flags);
    checkAllocationSize(size);
    checkAlignment(alignment, maxAlignment);
    void* pointer = context.svm().allocate(size, alignment, {.flags = flags});
    if (checksHost()) [[unlikely]]
      noteAllocated(context, pointer);
    return pointer;
  });
}

void clSVMFree(cl_context context, void* pointer) {
  const HostCall scope(__func__);
  apiCall(context, [&] { freeShared(checked<Context>(context), pointer); });
}

cl_int clEnqueueSVMFree(cl_command_queue queueHandle, cl_uint count, void** pointers,
                        void(CL_CALLBACK* freeFunction)(cl_command_queue, cl_uint, void**, void*),
                        void* userData, cl_uint numEvents, const cl_event* waitList,
                        cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    checkedList("num_svm_pointers", count, "svm_pointers", pointers);
    auto work = [&queue, freeFunction, userData,
                 list = std::vector(pointers, pointers + count)]() mutable {
      if (freeFunction) return freeFunction(&queue, list.size(), list.data(), userData);
      for (void* pointer : list) freeShared(queue.context(), pointer, /*isInOrder=*/true);
    };
    submit(makeCommand(queue, CL_COMMAND_SVM_FREE, std::move(work)), {numEvents, waitList, event});
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queueHandle, cl_bool blocking, void* targetPointer,
                          const void* sourcePointer, size_t size, cl_uint numEvents,
                          const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedPointerCopy(checked<Queue>(queueHandle), CL_COMMAND_SVM_MEMCPY, targetPointer,
                              sourcePointer, size),
           {numEvents, waitList, event}, blocking);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queueHandle, void* pointer, const void* pattern,
                           size_t patternSize, size_t size, cl_uint numEvents,
                           const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedPointerFill(checked<Queue>(queueHandle), CL_COMMAND_SVM_MEMFILL, "svm_ptr",
                              pointer, pattern, patternSize, size),
           {numEvents, waitList, event});
  });
}

cl_int clEnqueueSVMMap(cl_command_queue queueHandle, cl_bool blocking, cl_map_flags flags,
                       void* pointer, size_t size, cl_uint numEvents, const cl_event* waitList,
                       cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    const Place place = checkedPlace(queue, "svm_ptr", pointer, size);
    require(size > 0, CL_INVALID_VALUE, "size is 0");
    checkMapFlags(flags);
    const Ref<Command> command = makeEmptyCommand(queue, CL_COMMAND_SVM_MAP);
    if (checksHost() && isCoarseGrained(queue.context().svm().describe(pointer)))
      noteMap(*command, Footprint::ofRange(place.start, size), flags);
    submit(command, {numEvents, waitList, event}, blocking);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queueHandle, void* pointer, cl_uint numEvents,
                         const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    require(pointer != nullptr, CL_INVALID_VALUE, "svm_ptr is NULL");
    const Ref<Command> command = makeEmptyCommand(queue, CL_COMMAND_SVM_UNMAP);
    if (checksHost()) [[unlikely]]
      noteUnmap(*command, pointer);
    submit(command, {numEvents, waitList, event});
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queueHandle, cl_uint count, const void** pointers,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint numEvents,
                              const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    requiredList("num_svm_pointers", count, "svm_pointers", pointers);
    for (size_t i = 0; i < count; ++i) {
      const size_t size = sizes ? sizes[i] : 0;
      checkedPlace(queue, "an element of svm_pointers", pointers[i], size);
      require(size == 0 || !queue.context().svm().find(pointers[i]).empty(), CL_INVALID_VALUE,
              "svm_pointers[{}] is not within memory from clSVMAlloc", i);
    }
    checkMigrationFlags(flags);
    submit(makeEmptyCommand(queue, CL_COMMAND_SVM_MIGRATE_MEM), {numEvents, waitList, event});
  });
}
