// The image formats, and their pixels as the host makes them. kernels-runtime/image does the same
// for kernels.
#pragma once

#include <CL/cl.h>

#include <span>
#include <vector>

namespace weft {

// Whether the specification defines the format, supported or not.
bool isValidFormat(const cl_image_format& format);

// Each may be read, written or both.
std::vector<cl_image_format> supportedFormats(cl_mem_object_type imageType);
bool isSupportedFormat(const cl_image_format& format, cl_mem_object_type imageType);

// The rest take supported formats only.

size_t pixelBytes(const cl_image_format& format);

// Whether an image of format `view` may share the pixels of one of format `original`.
bool canView(const cl_image_format& view, const cl_image_format& original);

// `colour` is as for clEnqueueFillImage.
std::vector<std::byte> encodePixel(const cl_image_format& format, const void* colour);

}  // namespace weft
