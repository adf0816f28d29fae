// Creating buffers, and the commands on a range of their bytes.
#include "runtime/memory/buffer.h"

#include "api/boundary.h"
#include "api/byte_commands.h"
#include "api/checked_commands.h"
#include "api/device_address.h"
#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/submit.h"

using namespace weft;

namespace {

Ref<Buffer> createBuffer(cl_context contextHandle, const cl_mem_properties* properties,
                         cl_mem_flags flags, size_t size, void* hostPointer) {
  auto& context = checked<Context>(contextHandle);
  auto kept = checkedBufferProperties(properties);
  checkMemoryFlags(flags);
  checkAllocationSize(size);
  checkHostPointer(flags, hostPointer);
  if (const auto shared = context.svm().find(hostPointer); !shared.empty()) {
    const size_t rest = shared.data() + shared.size() - static_cast<std::byte*>(hostPointer);
    require(size <= rest, CL_INVALID_BUFFER_SIZE,
            "size is {}, but the shared allocation ends {} bytes after host_ptr", size, rest);
  }
  return make<Buffer>(context, flags, size, hostPointer, std::move(kept));
}

Place checkedRange(Buffer& buffer, const char* offsetName, size_t offset, size_t size) {
  require(buffer.contains(offset, size), CL_INVALID_VALUE,
          "{} bytes at {} {} do not fit in a buffer of {}", size, offsetName, offset,
          buffer.size());
  return {buffer, offset};
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* hostPointer,
                      cl_int* errorCode) {
  return apiCreate(context, errorCode,
                   [&] { return createBuffer(context, nullptr, flags, size, hostPointer); });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* hostPointer,
                                    cl_int* errorCode) {
  return apiCreate(context, errorCode,
                   [&] { return createBuffer(context, properties, flags, size, hostPointer); });
}

cl_mem clCreateSubBuffer(cl_mem bufferHandle, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* description, cl_int* errorCode) {
  return apiCreate(bufferHandle, errorCode, [&] {
    auto& parent = checked<Buffer>(bufferHandle, "buffer");
    require(!parent.parent(), CL_INVALID_MEM_OBJECT, "buffer is itself a sub-buffer");
    const cl_mem_flags inherited = inheritMemoryFlags(parent, flags);
    require(type == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE,
            "buffer_create_type is {:#x}, not CL_BUFFER_CREATE_TYPE_REGION", type);
    require(description != nullptr, CL_INVALID_VALUE, "buffer_create_info is NULL");
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(description);
    checkedRange(parent, "origin", origin, size);
    require(size > 0, CL_INVALID_BUFFER_SIZE, "the size in buffer_create_info is 0");
    require(origin % limits::alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "origin {} is not a multiple of {} bytes", origin, limits::alignment);
    return make<Buffer>(parent, inherited, origin, size);
  });
}

cl_int clEnqueueReadBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                           size_t offset, size_t size, void* ptr, cl_uint numEvents,
                           const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    auto& buffer = checkedIn<Buffer>(queue.context(), bufferHandle, "buffer");
    Place source = checkedRange(buffer, "offset", offset, size);
    require(ptr != nullptr, CL_INVALID_VALUE, "ptr is NULL");
    checkHostMayRead(buffer);
    submit(makeCopy(queue, CL_COMMAND_READ_BUFFER, ptr, std::move(source), size),
           {numEvents, waitList, event}, blocking);
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                            size_t offset, size_t size, const void* ptr, cl_uint numEvents,
                            const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    auto& buffer = checkedIn<Buffer>(queue.context(), bufferHandle, "buffer");
    Place target = checkedRange(buffer, "offset", offset, size);
    require(ptr != nullptr, CL_INVALID_VALUE, "ptr is NULL");
    checkHostMayWrite(buffer);
    submit(makeCopy(queue, CL_COMMAND_WRITE_BUFFER, std::move(target), ptr, size),
           {numEvents, waitList, event}, blocking);
  });
}

Ref<Command> weft::checkedBufferCopy(Queue& queue, cl_mem sourceHandle, cl_mem targetHandle,
                                     size_t sourceOffset, size_t targetOffset, size_t size) {
  auto& sourceBuffer = checkedIn<Buffer>(queue.context(), sourceHandle, "src_buffer");
  auto& targetBuffer = checkedIn<Buffer>(queue.context(), targetHandle, "dst_buffer");
  Place source = checkedRange(sourceBuffer, "src_offset", sourceOffset, size);
  Place target = checkedRange(targetBuffer, "dst_offset", targetOffset, size);
  checkMutable(targetBuffer, "dst_buffer");
  if (sourceBuffer.sharesBytesWith(targetBuffer)) checkApart(target, source, size);
  return makeCopy(queue, CL_COMMAND_COPY_BUFFER, std::move(target), std::move(source), size);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queueHandle, cl_mem sourceHandle, cl_mem targetHandle,
                           size_t sourceOffset, size_t targetOffset, size_t size, cl_uint numEvents,
                           const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedBufferCopy(checked<Queue>(queueHandle), sourceHandle, targetHandle, sourceOffset,
                             targetOffset, size),
           {numEvents, waitList, event});
  });
}

Ref<Command> weft::checkedBufferFill(Queue& queue, cl_mem bufferHandle, const void* pattern,
                                     size_t patternSize, size_t offset, size_t size) {
  auto& buffer = checkedIn<Buffer>(queue.context(), bufferHandle, "buffer");
  checkMutable(buffer, "buffer");
  return checkedFill(queue, CL_COMMAND_FILL_BUFFER, checkedRange(buffer, "offset", offset, size),
                     size, pattern, patternSize, "offset", offset);
}

cl_int clEnqueueFillBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, const void* pattern,
                           size_t patternSize, size_t offset, size_t size, cl_uint numEvents,
                           const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedBufferFill(checked<Queue>(queueHandle), bufferHandle, pattern, patternSize,
                             offset, size),
           {numEvents, waitList, event});
  });
}

void* clEnqueueMapBuffer(cl_command_queue queueHandle, cl_mem bufferHandle, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint numEvents,
                         const cl_event* waitList, cl_event* event, cl_int* errorCode) {
  return apiCreate(queueHandle, errorCode, [&] {
    auto& queue = checked<Queue>(queueHandle);
    auto& buffer = checkedIn<Buffer>(queue.context(), bufferHandle, "buffer");
    const Place mapped = checkedRange(buffer, "offset", offset, size);
    require(size > 0, CL_INVALID_VALUE, "size is 0");
    checkHostMayMap(buffer, flags);
    return submitMap(queue, CL_COMMAND_MAP_BUFFER, buffer, Footprint::ofRange(mapped.start, size),
                     flags, {numEvents, waitList, event}, blocking);
  });
}
