// What sharing with Direct3D adds to the core calls.
#pragma once

#include <memory>
#include <span>

#include "api/answer.h"
#include "runtime/images/image.h"

namespace weft {

struct Direct3dProperty {
  cl_context_properties name;
  const char* spelling;
  void* value;  // Not null.
};

// Only on Windows. Takes at least one. Fails as clCreateContext does.
std::shared_ptr<sharing::GraphicsContext> joinDirect3d(
    std::span<const Direct3dProperty> properties);

// Each rejects a query that is not of these extensions.
void answerAboutDirect3d(const Context& context, cl_context_info name, const Answer& answer);
void answerAboutDirect3d(const Memory& memory, cl_mem_info name, const Answer& answer);
void answerAboutDirect3d(const Image& image, cl_image_info name, const Answer& answer);

}  // namespace weft
