// The commands that can be either enqueued or recorded. Each function checks the parameters as the
// specification's enqueue call does, and is defined beside that call.
#pragma once

#include "runtime/launch/kernel_launch.h"

namespace weft {

// One side of a rectangular copy, as the application gives it. Its parameters' names start with
// `prefix`.
struct RectLayout {
  const char* prefix;
  const size_t* origin;
  size_t rowPitch;
  size_t slicePitch;
};

Ref<Command> checkedBufferCopy(Queue& queue, cl_mem sourceHandle, cl_mem targetHandle,
                               size_t sourceOffset, size_t targetOffset, size_t size);
Ref<Command> checkedBufferFill(Queue& queue, cl_mem bufferHandle, const void* pattern,
                               size_t patternSize, size_t offset, size_t size);
Ref<Command> checkedRectCopy(Queue& queue, cl_mem sourceHandle, cl_mem targetHandle,
                             const RectLayout& sourceLayout, const RectLayout& targetLayout,
                             const size_t* regionValues);

Ref<Command> checkedImageCopy(Queue& queue, cl_mem sourceImage, cl_mem targetImage,
                              const size_t* sourceOrigin, const size_t* targetOrigin,
                              const size_t* size);
Ref<Command> checkedCopyFromImage(Queue& queue, cl_mem image, cl_mem buffer, const size_t* origin,
                                  const size_t* size, size_t offset);
Ref<Command> checkedCopyToImage(Queue& queue, cl_mem buffer, cl_mem image, size_t offset,
                                const size_t* origin, const size_t* size);
Ref<Command> checkedImageFill(Queue& queue, cl_mem image, const void* colour, const size_t* origin,
                              const size_t* size);

// Checks a launch but for its range, since a recorded one may get its arguments later.
const KernelInfo& checkedLaunchable(const Queue& queue, const Kernel& kernel);

}  // namespace weft
