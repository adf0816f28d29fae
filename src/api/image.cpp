// Creating images, and asking about them and their formats.

#include "runtime/images/image.h"

#include "api/answer.h"
#include "api/boundary.h"
#include "api/direct3d.h"
#include "api/handles.h"
#include "api/image_description.h"
#include "api/memory_flags.h"
#include "runtime/images/image_format.h"
#include "runtime/images/mipmap.h"
#include "runtime/memory/buffer.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

ImagePitches checkedPitchesInParent(const ImageLayout& layout, size_t rowPitch, Memory& parent) {
  const bool is2d = layout.shape.type == CL_MEM_OBJECT_IMAGE2D;
  if (Buffer::matches(parent)) {
    require(is2d || layout.shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_IMAGE_DESCRIPTOR,
            "mem_object is a buffer, and {} cannot be made from one", layout.shape.noun);
    require(layout.levelCount() == 1, CL_INVALID_IMAGE_DESCRIPTOR,
            "mem_object is a buffer, and a mipmapped image cannot be made from one");
    const ImagePitches pitches =
        checkedPitches(layout, {is2d ? rowPitch : 0}, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    require(pitches.slice <= parent.size(), CL_INVALID_IMAGE_DESCRIPTOR,
            "the image takes {} bytes, and mem_object has {}", pitches.slice, parent.size());
    return pitches;
  }
  require(Image::matches(parent), CL_INVALID_IMAGE_DESCRIPTOR, "mem_object is a pipe");
  const ImageLayout& original = static_cast<Image&>(parent).layout();
  require(is2d && parent.type() == CL_MEM_OBJECT_IMAGE2D, CL_INVALID_IMAGE_DESCRIPTOR,
          "mem_object is {}, and {} cannot be made from one", original.shape.noun,
          layout.shape.noun);
  require(layout.size == original.size && layout.levelCount() == original.levelCount() &&
              (rowPitch == 0 || rowPitch == original.pitches.row),
          CL_INVALID_IMAGE_DESCRIPTOR,
          "image_desc differs from mem_object in size, levels or pitch");
  require(canView(layout.format, original.format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format is not compatible with that of mem_object");
  return original.pitches;
}

// For a bad pitch, the newer calls blame the descriptor and the two older ones the size.
Ref<Image> createImage(cl_context contextHandle, const cl_mem_properties* propertyList,
                       cl_mem_flags flags, const cl_image_format* format,
                       const cl_image_desc* description, void* hostPointer, cl_int pitchError) {
  auto& context = checked<Context>(contextHandle);
  std::vector<cl_mem_properties> properties = checkedImageProperties(propertyList);
  checkMemoryFlags(withoutUsage(flags));
  ImageLayout layout =
      checkedLayout(format, description, CL_INVALID_IMAGE_SIZE, CL_IMAGE_FORMAT_NOT_SUPPORTED);
  require(layout.levelCount() == 1 || !hostPointer, CL_INVALID_HOST_PTR,
          "host_ptr must be NULL for a mipmapped image");
  const ImagePitches given = {description->image_row_pitch, description->image_slice_pitch};

  if (description->mem_object || layout.shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    auto& parent =
        checked<Memory>(description->mem_object, "mem_object", CL_INVALID_IMAGE_DESCRIPTOR);
    require(&parent.context() == &context, CL_INVALID_IMAGE_DESCRIPTOR,
            "mem_object belongs to another context");
    const cl_mem_flags inherited = inheritMemoryFlags(parent, withoutUsage(flags));
    require(!parent.isImmutable() || flags & CL_MEM_IMMUTABLE_EXT, CL_INVALID_VALUE,
            "mem_object is CL_MEM_IMMUTABLE_EXT, and flags must have that too");
    require(!hostPointer, CL_INVALID_HOST_PTR, "host_ptr is given, and so is mem_object");
    layout.pitches = checkedPitchesInParent(layout, given.row, parent);
    return make<Image>(parent, flags | inherited, layout, std::move(properties));
  }

  checkHostPointer(flags, hostPointer);
  require(hostPointer || (given.row == 0 && (given.slice == 0 || !layout.shape.hasSlices())),
          pitchError, "image_row_pitch and image_slice_pitch must be 0 when host_ptr is NULL");
  layout.pitches = checkedPitches(layout, given, pitchError);
  const size_t limit = Device::maxAllocationBytes();
  require(totalBytes(layout) <= limit, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the image takes {} bytes, and the device allows {}", totalBytes(layout), limit);
  return make<Image>(context, flags, layout, hostPointer, std::move(properties));
}

}  // namespace

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* description, void* hostPointer,
                                   cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return createImage(context, properties, flags, format, description, hostPointer,
                       CL_INVALID_IMAGE_DESCRIPTOR);
  });
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* hostPointer, cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return createImage(context, nullptr, flags, format, description, hostPointer,
                       CL_INVALID_IMAGE_DESCRIPTOR);
  });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t rowPitch, void* hostPointer,
                       cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, rowPitch};
    return createImage(context, nullptr, flags, format, &description, hostPointer,
                       CL_INVALID_IMAGE_SIZE);
  });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t depth, size_t rowPitch,
                       size_t slicePitch, void* hostPointer, cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    checked<Context>(context);
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "image_depth is {}, and must be at least 2", depth);
    const cl_image_desc description = {
        CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, rowPitch, slicePitch};
    return createImage(context, nullptr, flags, format, &description, hostPointer,
                       CL_INVALID_IMAGE_SIZE);
  });
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint capacity, cl_image_format* formats,
                                  cl_uint* countResult) {
  return apiCall(context, [&] {
    checked<Context>(context);
    checkMemoryFlags(withoutUsage(flags));
    require(ImageShape::of(type), CL_INVALID_VALUE, "image_type {:#x} is not that of an image",
            type);
    require(!formats || capacity > 0, CL_INVALID_VALUE,
            "num_entries is 0, and image_formats is not NULL");
    const std::vector<cl_image_format> all = supportedFormats(type);
    if (formats) std::copy_n(all.begin(), std::min<size_t>(capacity, all.size()), formats);
    if (countResult) *countResult = all.size();
  });
}

cl_int clGetImageInfo(cl_mem imageHandle, cl_image_info name, size_t capacity, void* value,
                      size_t* sizeResult) {
  return apiCall(imageHandle, [&] {
    const Image& image = checked<Image>(imageHandle, "image");
    const auto& [shape, format, pixelBytes, size, pitches, mipLevels] = image.layout();
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_IMAGE_FORMAT: return answer.set<cl_image_format>(format);
      case CL_IMAGE_ELEMENT_SIZE: return answer.set<size_t>(pixelBytes);
      case CL_IMAGE_ROW_PITCH: return answer.set<size_t>(pitches.row);
      case CL_IMAGE_SLICE_PITCH: return answer.set<size_t>(shape.hasSlices() ? pitches.slice : 0);
      case CL_IMAGE_WIDTH: return answer.set<size_t>(size[0]);
      case CL_IMAGE_HEIGHT: return answer.set<size_t>(shape.dimensions > 1 ? size[1] : 0);
      case CL_IMAGE_DEPTH: return answer.set<size_t>(shape.dimensions > 2 ? size[2] : 0);
      case CL_IMAGE_ARRAY_SIZE:
        return answer.set<size_t>(shape.isArray ? size[shape.dimensions] : 0);
      case CL_IMAGE_BUFFER: return answer.set<cl_mem>(image.parent());
      case CL_IMAGE_NUM_MIP_LEVELS: return answer.set<cl_uint>(mipLevels);
      case CL_IMAGE_NUM_SAMPLES: return answer.set<cl_uint>(0);
      default: return answerAboutDirect3d(image, name, answer);
    }
  });
}
