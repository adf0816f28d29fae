// Reading, writing and copying rectangles of a buffer.
#include "api/boundary.h"
#include "api/checked_commands.h"
#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/submit.h"
#include "runtime/commands/transfer_commands.h"
#include "runtime/memory/buffer.h"

using namespace weft;

namespace {

Size3 checkedRegion(const size_t* region) {
  require(region != nullptr, CL_INVALID_VALUE, "region is NULL");
  require(region[0] && region[1] && region[2], CL_INVALID_VALUE,
          "region is {{{}, {}, {}}}, and no element may be 0", region[0], region[1], region[2]);
  return {region[0], region[1], region[2]};
}

// `size` is the number of bytes at `base`.
Rect checkedRect(Place base, size_t size, const RectLayout& layout, const Size3& region) {
  const char* prefix = layout.prefix;
  const size_t* origin = layout.origin;
  require(origin != nullptr, CL_INVALID_VALUE, "{}_origin is NULL", prefix);
  const auto multiplyAdd = [&](size_t count, size_t pitch, size_t rest) {
    size_t result = 0;
    require(!__builtin_mul_overflow(count, pitch, &result) &&
                !__builtin_add_overflow(result, rest, &result),
            CL_INVALID_VALUE, "{0}_origin, region and the {0} pitches reach beyond any address",
            prefix);
    return result;
  };

  const size_t rowPitch = layout.rowPitch ? layout.rowPitch : region[0];
  require(rowPitch >= region[0], CL_INVALID_VALUE, "{}_row_pitch {} is less than region[0], {}",
          prefix, rowPitch, region[0]);
  const size_t sliceBytes = multiplyAdd(region[1], rowPitch, 0);
  const size_t slicePitch = layout.slicePitch ? layout.slicePitch : sliceBytes;
  require(slicePitch >= sliceBytes, CL_INVALID_VALUE,
          "{}_slice_pitch {} is less than the {} bytes of region[1] rows", prefix, slicePitch,
          sliceBytes);
  require(slicePitch % rowPitch == 0, CL_INVALID_VALUE,
          "{}_slice_pitch {} is not a multiple of the row pitch, {}", prefix, slicePitch, rowPitch);

  const auto offsetOf = [&](size_t x, size_t y, size_t z) {
    return multiplyAdd(z, slicePitch, multiplyAdd(y, rowPitch, x));
  };
  const size_t offset = offsetOf(origin[0], origin[1], origin[2]);
  const size_t extent = offsetOf(region[0], region[1] - 1, region[2] - 1);
  const size_t end = multiplyAdd(1, offset, extent);
  require(end <= size, CL_INVALID_VALUE, "region at {}_origin ends at byte {} of a buffer of {}",
          prefix, end, size);
  base.start += offset;
  return {std::move(base), rowPitch, slicePitch};
}

Rect checkedRect(Buffer& buffer, const RectLayout& layout, const Size3& region) {
  return checkedRect({buffer, 0}, buffer.size(), layout, region);
}

Rect checkedRect(const void* ptr, const RectLayout& layout, const Size3& region) {
  require(ptr != nullptr, CL_INVALID_VALUE, "ptr is NULL");
  return checkedRect(ptr, SIZE_MAX, layout, region);
}

// A read and a write differ only in direction.
Ref<Command> makeHostCopy(cl_command_queue queueHandle, cl_command_type type, cl_mem bufferHandle,
                          const RectLayout& bufferLayout, const void* ptr,
                          const RectLayout& hostLayout, const size_t* regionValues) {
  auto& queue = checked<Queue>(queueHandle);
  auto& buffer = checkedIn<Buffer>(queue.context(), bufferHandle, "buffer");
  const Size3 region = checkedRegion(regionValues);
  const Rect inBuffer = checkedRect(buffer, bufferLayout, region);
  const Rect inHost = checkedRect(ptr, hostLayout, region);
  if (type == CL_COMMAND_READ_BUFFER_RECT) {
    checkHostMayRead(buffer);
    return makeRectCopy(queue, type, inHost, inBuffer, region);
  }
  checkHostMayWrite(buffer);
  return makeRectCopy(queue, type, inBuffer, inHost, region);
}

}  // namespace

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t* bufferOrigin, const size_t* hostOrigin,
                               const size_t* region, size_t bufferRowPitch, size_t bufferSlicePitch,
                               size_t hostRowPitch, size_t hostSlicePitch, void* ptr,
                               cl_uint numEvents, const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    submit(makeHostCopy(queue, CL_COMMAND_READ_BUFFER_RECT, buffer,
                        {"buffer", bufferOrigin, bufferRowPitch, bufferSlicePitch}, ptr,
                        {"host", hostOrigin, hostRowPitch, hostSlicePitch}, region),
           {numEvents, waitList, event}, blocking);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t* bufferOrigin, const size_t* hostOrigin,
                                const size_t* region, size_t bufferRowPitch,
                                size_t bufferSlicePitch, size_t hostRowPitch, size_t hostSlicePitch,
                                const void* ptr, cl_uint numEvents, const cl_event* waitList,
                                cl_event* event) {
  return apiCall(queue, [&] {
    submit(makeHostCopy(queue, CL_COMMAND_WRITE_BUFFER_RECT, buffer,
                        {"buffer", bufferOrigin, bufferRowPitch, bufferSlicePitch}, ptr,
                        {"host", hostOrigin, hostRowPitch, hostSlicePitch}, region),
           {numEvents, waitList, event}, blocking);
  });
}

Ref<Command> weft::checkedRectCopy(Queue& queue, cl_mem sourceHandle, cl_mem targetHandle,
                                   const RectLayout& sourceLayout, const RectLayout& targetLayout,
                                   const size_t* regionValues) {
  auto& sourceBuffer = checkedIn<Buffer>(queue.context(), sourceHandle, "src_buffer");
  auto& targetBuffer = checkedIn<Buffer>(queue.context(), targetHandle, "dst_buffer");
  const Size3 region = checkedRegion(regionValues);
  const Rect source = checkedRect(sourceBuffer, sourceLayout, region);
  const Rect target = checkedRect(targetBuffer, targetLayout, region);
  checkMutable(targetBuffer, "dst_buffer");
  require(sourceHandle != targetHandle ||
              (source.rowPitch == target.rowPitch && source.slicePitch == target.slicePitch),
          CL_INVALID_VALUE, "src_buffer and dst_buffer are the same, but their pitches differ");
  require(!sourceBuffer.sharesBytesWith(targetBuffer) ||
              !source.footprint(region).overlaps(target.footprint(region)),
          CL_MEM_COPY_OVERLAP, "the regions at src_origin and dst_origin share bytes");
  return makeRectCopy(queue, CL_COMMAND_COPY_BUFFER_RECT, target, source, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queueHandle, cl_mem sourceHandle,
                               cl_mem targetHandle, const size_t* sourceOrigin,
                               const size_t* targetOrigin, const size_t* regionValues,
                               size_t sourceRowPitch, size_t sourceSlicePitch,
                               size_t targetRowPitch, size_t targetSlicePitch, cl_uint numEvents,
                               const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedRectCopy(checked<Queue>(queueHandle), sourceHandle, targetHandle,
                           {"src", sourceOrigin, sourceRowPitch, sourceSlicePitch},
                           {"dst", targetOrigin, targetRowPitch, targetSlicePitch}, regionValues),
           {numEvents, waitList, event});
  });
}
