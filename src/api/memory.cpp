// The calls that take a buffer or an image alike.
#include "api/answer.h"
#include "api/boundary.h"
#include "api/device_address.h"
#include "api/direct3d.h"
#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/parameters.h"
#include "api/submit.h"
#include "runtime/host_checks/command_checks.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

void* hostPointerOf(const Memory& memory) {
  const bool isImageOfObject = memory.parent() && memory.type() != CL_MEM_OBJECT_BUFFER;
  return memory.flags() & CL_MEM_USE_HOST_PTR && !isImageOfObject ? memory.data() : nullptr;
}

bool usesSvmPointer(const Memory& memory) {
  return memory.type() == CL_MEM_OBJECT_BUFFER && memory.flags() & CL_MEM_USE_HOST_PTR &&
         !memory.context().svm().find(memory.data()).empty();
}

}  // namespace

cl_int clRetainMemObject(cl_mem memory) {
  return apiCall(memory, [&] { retainHandle<Memory>(memory); });
}

cl_int clReleaseMemObject(cl_mem memory) {
  return apiCall(memory, [&] { releaseHandle<Memory>(memory); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, DestructorCallbacks<cl_mem>::Callback notify,
                                        void* userData) {
  return apiCall(memory,
                 [&] { checked<Memory>(memory).destructorCallbacks().add(notify, userData); });
}

cl_int clGetMemObjectInfo(cl_mem memoryHandle, cl_mem_info name, size_t capacity, void* value,
                          size_t* sizeResult) {
  return apiCall(memoryHandle, [&] {
    const auto& memory = checked<Memory>(memoryHandle);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_MEM_TYPE: return answer.set<cl_mem_object_type>(memory.type());
      case CL_MEM_FLAGS: return answer.set<cl_mem_flags>(memory.flags());
      case CL_MEM_SIZE: return answer.set<size_t>(memory.size());
      case CL_MEM_HOST_PTR: return answer.set<void*>(hostPointerOf(memory));
      case CL_MEM_MAP_COUNT: return answer.set<cl_uint>(memory.mappings().count(memory));
      case CL_MEM_REFERENCE_COUNT: return answer.set<cl_uint>(memory.applicationCount());
      case CL_MEM_CONTEXT: return answer.set<cl_context>(&memory.context());
      case CL_MEM_ASSOCIATED_MEMOBJECT: return answer.set<cl_mem>(memory.parent());
      case CL_MEM_OFFSET: return answer.set<size_t>(memory.offset());
      case CL_MEM_USES_SVM_POINTER: return answer.set<cl_bool>(usesSvmPointer(memory));
      case CL_MEM_PROPERTIES: return answer.setArray(memory.properties());
      case CL_MEM_DEVICE_ADDRESS_EXT: return answer.setArray(deviceAddressesOf(memory));
      default: return answerAboutDirect3d(memory, name, answer);
    }
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queueHandle, cl_mem memoryHandle, void* pointer,
                               cl_uint numEvents, const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    auto& memory = checkedIn<Memory>(queue.context(), memoryHandle);
    require(memory.mappings().has(memory, pointer), CL_INVALID_VALUE,
            "mapped_ptr {} is not a current mapping of memobj", pointer);
    const Ref<Command> command = makeEmptyCommand(queue, CL_COMMAND_UNMAP_MEM_OBJECT, &memory);
    if (checksHost()) [[unlikely]]
      noteUnmap(*command, pointer);
    submit(command, {numEvents, waitList, event});
    memory.mappings().remove(memory, pointer);
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queueHandle, cl_uint numObjects,
                                  const cl_mem* objects, cl_mem_migration_flags flags,
                                  cl_uint numEvents, const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    for (cl_mem object : requiredList("num_mem_objects", numObjects, "mem_objects", objects))
      checkedIn<Memory>(queue.context(), object, "an element of mem_objects");
    checkMigrationFlags(flags);
    submit(makeEmptyCommand(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS), {numEvents, waitList, event});
  });
}
