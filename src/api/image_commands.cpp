// Reading, writing, copying, filling and mapping images.

#include "api/boundary.h"
#include "api/checked_commands.h"
#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/submit.h"
#include "compiler/instrument/profile_log.h"
#include "runtime/commands/transfer_commands.h"
#include "runtime/host_checks/operands.h"
#include "runtime/images/image.h"
#include "runtime/images/image_format.h"
#include "runtime/images/mipmap.h"
#include "runtime/memory/buffer.h"
#include "support/sizes.h"

using namespace weft;

namespace {

struct Region {
  Pitched<std::byte> pixels() const { return image.pixelsFrom(origin, level); }
  Rect rect() const {
    const auto [start, rowPitch, slicePitch] = pixels();
    return {Place(image, start - image.data()), rowPitch, slicePitch};
  }
  Size3 bytes() const { return image.inBytes(size); }

  Image& image;
  Size3 origin;
  Size3 size;
  unsigned level;
};

// The origin in a mipmapped image names the level after its last axis, which may be in a fourth
// place.
std::pair<Size3, unsigned> checkedOrigin(const ImageLayout& layout, const size_t* origin,
                                         const char* name) {
  require(origin, CL_INVALID_VALUE, "{} is NULL", name);
  Size3 start = {origin[0], origin[1], origin[2]};
  if (layout.levelCount() == 1) return {start, 0};
  const unsigned place = layout.shape.axes();
  require(origin[place] < layout.levelCount(), CL_INVALID_MIP_LEVEL,
          "{}[{}] names mip level {}, and the image has {} levels", name, place, origin[place],
          layout.levelCount());
  if (place < start.size()) start[place] = 0;
  return {start, origin[place]};
}

// An unused axis has size 1, so the bounds also give the rules for each type of image.
Region checkedRegion(const Queue& queue, cl_mem handle, const size_t* origin, const size_t* size,
                     const char* imageName = "image", const char* originName = "origin") {
  auto& image = checkedIn<Image>(queue.context(), handle, imageName);
  const auto [start, level] = checkedOrigin(image.layout(), origin, originName);
  require(size, CL_INVALID_VALUE, "region is NULL");
  const Size3 limit = layoutOfLevel(image.layout(), level).size;
  for (size_t axis = 0; axis < 3; ++axis) {
    require(size[axis] > 0, CL_INVALID_VALUE, "region[{}] is 0", axis);
    require(start[axis] < limit[axis] && size[axis] <= limit[axis] - start[axis], CL_INVALID_VALUE,
            "{0}[{1}] is {2} and region[{1}] is {3}, but along that axis {4} has size {5}",
            originName, axis, origin[axis], size[axis], imageName, limit[axis]);
  }
  return {image, start, {size[0], size[1], size[2]}, level};
}

Rect checkedHostRect(const Region& region, const void* pointer, ImagePitches given) {
  const ImageLayout& layout = region.image.layout();
  require(pointer, CL_INVALID_VALUE, "ptr is NULL");
  const size_t rowBytes = region.bytes()[0];
  const size_t row = given.row ? given.row : rowBytes;
  require(row >= rowBytes, CL_INVALID_VALUE, "row_pitch is {}, and a row of the region takes {}",
          row, rowBytes);
  require(given.slice == 0 || layout.shape.hasSlices(), CL_INVALID_VALUE,
          "slice_pitch is {}, and must be 0 for {}", given.slice, layout.shape.noun);
  const size_t sliceBytes = layout.isRowArray() ? row : row * region.size[1];
  const size_t slice = given.slice ? given.slice : sliceBytes;
  require(slice >= sliceBytes, CL_INVALID_VALUE,
          "slice_pitch is {}, and a slice of the region takes {}", slice, sliceBytes);
  const auto [start, rowPitch, slicePitch] = layout.pitched(pointer, {row, slice});
  return {start, rowPitch, slicePitch};
}

Rect checkedBufferRect(const Region& region, cl_mem handle, size_t offset, const char* name) {
  auto& buffer = checkedIn<Buffer>(region.image.context(), handle, name);
  require(region.image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || region.image.parent() != &buffer,
          CL_INVALID_MEM_OBJECT, "the image is a 1D image buffer made from {}", name);
  const auto [row, rows, slices] = region.bytes();
  require(buffer.contains(offset, row * rows * slices), CL_INVALID_VALUE,
          "{} bytes at offset {} do not fit in {}, which has {}", row * rows * slices, offset, name,
          buffer.size());
  return {Place(buffer, offset), row, row * rows};
}

bool overlap(const Region& a, const Region& b) {
  for (size_t axis = 0; axis < 3; ++axis)
    if (std::max(a.origin[axis], b.origin[axis]) - std::min(a.origin[axis], b.origin[axis]) >=
        a.size[axis])
      return false;
  return &a.image == &b.image && a.level == b.level;
}

}  // namespace

cl_int clEnqueueReadImage(cl_command_queue queueHandle, cl_mem image, cl_bool blocking,
                          const size_t* origin, const size_t* size, size_t rowPitch,
                          size_t slicePitch, void* ptr, cl_uint numEvents, const cl_event* waitList,
                          cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    const Region source = checkedRegion(queue, image, origin, size);
    const Rect host = checkedHostRect(source, ptr, {rowPitch, slicePitch});
    checkHostMayRead(source.image);
    submit(makeRectCopy(queue, CL_COMMAND_READ_IMAGE, host, source.rect(), source.bytes()),
           {numEvents, waitList, event}, blocking);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queueHandle, cl_mem image, cl_bool blocking,
                           const size_t* origin, const size_t* size, size_t rowPitch,
                           size_t slicePitch, const void* ptr, cl_uint numEvents,
                           const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    auto& queue = checked<Queue>(queueHandle);
    const Region target = checkedRegion(queue, image, origin, size);
    const Rect host = checkedHostRect(target, ptr, {rowPitch, slicePitch});
    checkHostMayWrite(target.image);
    submit(makeRectCopy(queue, CL_COMMAND_WRITE_IMAGE, target.rect(), host, target.bytes()),
           {numEvents, waitList, event}, blocking);
  });
}

Ref<Command> weft::checkedImageCopy(Queue& queue, cl_mem sourceImage, cl_mem targetImage,
                                    const size_t* sourceOrigin, const size_t* targetOrigin,
                                    const size_t* size) {
  const Region source =
      checkedRegion(queue, sourceImage, sourceOrigin, size, "src_image", "src_origin");
  const Region target =
      checkedRegion(queue, targetImage, targetOrigin, size, "dst_image", "dst_origin");
  checkMutable(target.image, "dst_image");
  const cl_image_format& from = source.image.layout().format;
  const cl_image_format& to = target.image.layout().format;
  require(from.image_channel_order == to.image_channel_order &&
              from.image_channel_data_type == to.image_channel_data_type,
          CL_IMAGE_FORMAT_MISMATCH, "src_image and dst_image differ in format");
  require(!overlap(source, target), CL_MEM_COPY_OVERLAP,
          "src_image and dst_image are the same, and the regions overlap");
  return makeRectCopy(queue, CL_COMMAND_COPY_IMAGE, target.rect(), source.rect(), source.bytes());
}

cl_int clEnqueueCopyImage(cl_command_queue queueHandle, cl_mem sourceImage, cl_mem targetImage,
                          const size_t* sourceOrigin, const size_t* targetOrigin,
                          const size_t* size, cl_uint numEvents, const cl_event* waitList,
                          cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedImageCopy(checked<Queue>(queueHandle), sourceImage, targetImage, sourceOrigin,
                            targetOrigin, size),
           {numEvents, waitList, event});
  });
}

Ref<Command> weft::checkedCopyFromImage(Queue& queue, cl_mem image, cl_mem buffer,
                                        const size_t* origin, const size_t* size, size_t offset) {
  const Region source = checkedRegion(queue, image, origin, size, "src_image", "src_origin");
  const Rect target = checkedBufferRect(source, buffer, offset, "dst_buffer");
  checkMutable(checked<Buffer>(buffer), "dst_buffer");
  return makeRectCopy(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, target, source.rect(),
                      source.bytes());
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queueHandle, cl_mem image, cl_mem buffer,
                                  const size_t* origin, const size_t* size, size_t offset,
                                  cl_uint numEvents, const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedCopyFromImage(checked<Queue>(queueHandle), image, buffer, origin, size, offset),
           {numEvents, waitList, event});
  });
}

Ref<Command> weft::checkedCopyToImage(Queue& queue, cl_mem buffer, cl_mem image, size_t offset,
                                      const size_t* origin, const size_t* size) {
  const Region target = checkedRegion(queue, image, origin, size, "dst_image", "dst_origin");
  const Rect source = checkedBufferRect(target, buffer, offset, "src_buffer");
  checkMutable(target.image, "dst_image");
  return makeRectCopy(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, target.rect(), source,
                      target.bytes());
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queueHandle, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t* origin, const size_t* size,
                                  cl_uint numEvents, const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedCopyToImage(checked<Queue>(queueHandle), buffer, image, offset, origin, size),
           {numEvents, waitList, event});
  });
}

Ref<Command> weft::checkedImageFill(Queue& queue, cl_mem image, const void* colour,
                                    const size_t* origin, const size_t* size) {
  const Region target = checkedRegion(queue, image, origin, size);
  require(colour, CL_INVALID_VALUE, "fill_color is NULL");
  checkMutable(target.image, "image");
  auto fill = [&executor = queue.device().executor(), target, owner = Ref(target.image),
               pixel = encodePixel(target.image.layout().format, colour)] {
    const auto span = profileTransfer("fill", volume(target.bytes()));
    fillRect(executor, target.pixels(), target.bytes(), pixel);
  };
  Ref<Command> command = makeCommand(queue, CL_COMMAND_FILL_IMAGE, std::move(fill));
  command->noteUseOf(target.image.data(), &target.image);
  if (checksHost()) [[unlikely]]
    noteTarget(*command, {target.pixels(), target.bytes()}, &target.image);
  return command;
}

cl_int clEnqueueFillImage(cl_command_queue queueHandle, cl_mem image, const void* colour,
                          const size_t* origin, const size_t* size, cl_uint numEvents,
                          const cl_event* waitList, cl_event* event) {
  return apiCall(queueHandle, [&] {
    submit(checkedImageFill(checked<Queue>(queueHandle), image, colour, origin, size),
           {numEvents, waitList, event});
  });
}

void* clEnqueueMapImage(cl_command_queue queueHandle, cl_mem image, cl_bool blocking,
                        cl_map_flags flags, const size_t* origin, const size_t* size,
                        size_t* rowPitch, size_t* slicePitch, cl_uint numEvents,
                        const cl_event* waitList, cl_event* event, cl_int* errorCode) {
  return apiCreate(queueHandle, errorCode, [&] {
    auto& queue = checked<Queue>(queueHandle);
    const Region region = checkedRegion(queue, image, origin, size);
    const ImageLayout layout = layoutOfLevel(region.image.layout(), region.level);
    checkHostMayMap(region.image, flags);
    require(rowPitch, CL_INVALID_VALUE, "image_row_pitch is NULL");
    require(slicePitch || !layout.shape.hasSlices(), CL_INVALID_VALUE,
            "image_slice_pitch is NULL, and image is {}", layout.shape.noun);
    void* pointer =
        submitMap(queue, CL_COMMAND_MAP_IMAGE, region.image, {region.pixels(), region.bytes()},
                  flags, {numEvents, waitList, event}, blocking);
    *rowPitch = layout.pitches.row;
    if (slicePitch) *slicePitch = layout.shape.hasSlices() ? layout.pitches.slice : 0;
    return pointer;
  });
}
