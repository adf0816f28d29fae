// Recording barriers, copies and fills.
#include "api/recording.h"

#include "api/boundary.h"
#include "api/byte_commands.h"
#include "api/checked_commands.h"
#include "api/handles.h"
#include "api/parameters.h"

namespace weft {
namespace {

// The body of an entry point whose command has no properties and cannot be updated.
cl_int record(const Recording& recording, FunctionRef<Ref<Command>(Queue&)> makeStep,
              const char* call = __builtin_FUNCTION()) {
  const auto body = [&] {
    CommandBuffer& buffer = recording.checkedBuffer();
    if (recording.properties)
      require(*recording.properties == 0, CL_INVALID_VALUE, "properties has the unknown name {:#x}",
              *recording.properties);
    require(!recording.mutableHandle, CL_INVALID_VALUE,
            "mutable_handle is not NULL, and only kernels can be updated");
    const cl_sync_point_khr point = buffer.record(makeStep(buffer.queue()));
    if (recording.syncPoint) *recording.syncPoint = point;
  };
  return apiCall(recording.buffer, body, call);
}

}  // namespace

CommandBuffer& Recording::checkedBuffer() const {
  auto& result = checked<CommandBuffer>(buffer);
  require(!queue, CL_INVALID_COMMAND_QUEUE,
          "command_queue is not NULL, and a command buffer records for its own queue only");
  require(result.state() == CommandBuffer::State::recording, CL_INVALID_OPERATION,
          "command_buffer has been finalized");
  for (const cl_sync_point_khr point :
       checkedList("num_sync_points_in_wait_list", waitCount, "sync_point_wait_list", waitList,
                   CL_INVALID_SYNC_POINT_WAIT_LIST_KHR))
    require(result.hasSyncPoint(point), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
            "sync_point_wait_list has {}, which is no sync point of command_buffer", point);
  return result;
}

bool checkedGroupPromise(cl_bitfield asserts) {
  checkKnownBits("the value of the asserts in properties", asserts,
                 CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR);
  return asserts != 0;
}

cl_int clCommandBarrierWithWaitListKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                                       const cl_properties* properties, cl_uint waitCount,
                                       const cl_sync_point_khr* waitList, cl_sync_point_khr* point,
                                       cl_mutable_command_khr* handle) {
  return record({buffer, unused, properties, waitCount, waitList, point, handle},
                [&](Queue& queue) { return makeEmptyCommand(queue, CL_COMMAND_BARRIER); });
}

cl_int clCommandCopyBufferKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                              const cl_properties* properties, cl_mem source, cl_mem target,
                              size_t sourceOffset, size_t targetOffset, size_t size,
                              cl_uint waitCount, const cl_sync_point_khr* waitList,
                              cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return record({buffer, unused, properties, waitCount, waitList, point, handle},
                [&](Queue& queue) {
                  return checkedBufferCopy(queue, source, target, sourceOffset, targetOffset, size);
                });
}

cl_int clCommandCopyBufferRectKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                                  const cl_properties* properties, cl_mem source, cl_mem target,
                                  SizeList sourceOrigin, SizeList targetOrigin, SizeList region,
                                  size_t sourceRowPitch, size_t sourceSlicePitch,
                                  size_t targetRowPitch, size_t targetSlicePitch, cl_uint waitCount,
                                  const cl_sync_point_khr* waitList, cl_sync_point_khr* point,
                                  cl_mutable_command_khr* handle) {
  return record(
      {buffer, unused, properties, waitCount, waitList, point, handle}, [&](Queue& queue) {
        return checkedRectCopy(queue, source, target,
                               {"src", sourceOrigin, sourceRowPitch, sourceSlicePitch},
                               {"dst", targetOrigin, targetRowPitch, targetSlicePitch}, region);
      });
}

cl_int clCommandFillBufferKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                              const cl_properties* properties, cl_mem target, const void* pattern,
                              size_t patternSize, size_t offset, size_t size, cl_uint waitCount,
                              const cl_sync_point_khr* waitList, cl_sync_point_khr* point,
                              cl_mutable_command_khr* handle) {
  return record({buffer, unused, properties, waitCount, waitList, point, handle},
                [&](Queue& queue) {
                  return checkedBufferFill(queue, target, pattern, patternSize, offset, size);
                });
}

cl_int clCommandCopyBufferToImageKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                                     const cl_properties* properties, cl_mem source, cl_mem image,
                                     size_t offset, SizeList origin, SizeList region,
                                     cl_uint waitCount, const cl_sync_point_khr* waitList,
                                     cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return record({buffer, unused, properties, waitCount, waitList, point, handle},
                [&](Queue& queue) {
                  return checkedCopyToImage(queue, source, image, offset, origin, region);
                });
}

cl_int clCommandCopyImageKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                             const cl_properties* properties, cl_mem source, cl_mem target,
                             SizeList sourceOrigin, SizeList targetOrigin, SizeList region,
                             cl_uint waitCount, const cl_sync_point_khr* waitList,
                             cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return record(
      {buffer, unused, properties, waitCount, waitList, point, handle}, [&](Queue& queue) {
        return checkedImageCopy(queue, source, target, sourceOrigin, targetOrigin, region);
      });
}

cl_int clCommandCopyImageToBufferKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                                     const cl_properties* properties, cl_mem image, cl_mem target,
                                     SizeList origin, SizeList region, size_t offset,
                                     cl_uint waitCount, const cl_sync_point_khr* waitList,
                                     cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return record({buffer, unused, properties, waitCount, waitList, point, handle},
                [&](Queue& queue) {
                  return checkedCopyFromImage(queue, image, target, origin, region, offset);
                });
}

cl_int clCommandFillImageKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                             const cl_properties* properties, cl_mem image, const void* colour,
                             SizeList origin, SizeList region, cl_uint waitCount,
                             const cl_sync_point_khr* waitList, cl_sync_point_khr* point,
                             cl_mutable_command_khr* handle) {
  return record(
      {buffer, unused, properties, waitCount, waitList, point, handle},
      [&](Queue& queue) { return checkedImageFill(queue, image, colour, origin, region); });
}

cl_int clCommandSVMMemcpyKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                             const cl_properties* properties, void* target, const void* source,
                             size_t size, cl_uint waitCount, const cl_sync_point_khr* waitList,
                             cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return record({buffer, unused, properties, waitCount, waitList, point, handle},
                [&](Queue& queue) {
                  return checkedPointerCopy(queue, CL_COMMAND_SVM_MEMCPY, target, source, size);
                });
}

cl_int clCommandSVMMemFillKHR(cl_command_buffer_khr buffer, cl_command_queue unused,
                              const cl_properties* properties, void* target, const void* pattern,
                              size_t patternSize, size_t size, cl_uint waitCount,
                              const cl_sync_point_khr* waitList, cl_sync_point_khr* point,
                              cl_mutable_command_khr* handle) {
  return record({buffer, unused, properties, waitCount, waitList, point, handle},
                [&](Queue& queue) {
                  return checkedPointerFill(queue, CL_COMMAND_SVM_MEMFILL, "svm_ptr", target,
                                            pattern, patternSize, size);
                });
}

}  // namespace weft
