// Where the sentence that explains a failure goes.
#pragma once

#include <CL/cl.h>

namespace weft {

// A context's pfn_notify and user_data. With WEFT_LOG=errors, even an empty sink prints.
struct ErrorSink {
  using Callback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

  // Sends "<action> failed with <code's name>: <cause>". Needs no heap memory.
  void report(const char* action, cl_int code, const char* cause) const noexcept;
  // Reports the exception that is being handled, and returns its error code.
  cl_int reportException(const char* action) const noexcept;

  Callback callback = nullptr;
  void* userData = nullptr;
};

}  // namespace weft
