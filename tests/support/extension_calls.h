// Handles and functions of the extensions that older OpenCL headers get wrong, or lack.
#pragma once

#include "api/command_buffer_calls.h"
#include "support/handle.h"

namespace weft::test {

using CommandBufferHandle = Handle<cl_command_buffer_khr, clReleaseCommandBufferKHR>;
using SemaphoreHandle = Handle<cl_semaphore_khr, clReleaseSemaphoreKHR>;

}  // namespace weft::test

// Declares a variable that stands for a function of `platform`, and hides the function's own name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOOK_UP(name)                                                   \
  decltype(&weft::name) name = reinterpret_cast<decltype(&weft::name)>( \
      clGetExtensionFunctionAddressForPlatform(platform, #name))
// NOLINTEND(bugprone-macro-parentheses)
