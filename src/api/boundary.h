// The edge of the driver: exceptions become error codes here, and their sentences are reported.
#pragma once

#include <type_traits>

#include "runtime/objects/object.h"
#include "support/error.h"

namespace weft {

// Says where a call's errors go: to the context of a handle, which may be invalid, or to a sink.
class ErrorTarget {
 public:
  ErrorTarget(const Handle* handle) : handle_(handle) {}
  ErrorTarget(const ErrorSink& sink) : sink_(&sink) {}

  // Reports the exception that is being handled, and returns its error code.
  cl_int reportException(const char* call) const noexcept;

 private:
  const Handle* handle_ = nullptr;
  const ErrorSink* sink_ = nullptr;
};

// The body of an entry point that returns an error code. Call it from the entry point itself, whose
// name it takes for the report.
template <class Body>
cl_int apiCall(ErrorTarget target, Body&& body, const char* call = __builtin_FUNCTION()) noexcept {
  static_assert(std::is_void_v<decltype(body())>);
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return target.reportException(call);
  }
}

// The body of an entry point with errcode_ret. It returns a pointer, or a Ref to a new object, for
// which the application gets a reference and a handle.
template <class Body>
auto apiCreate(ErrorTarget target, cl_int* errorCode, Body&& body,
               const char* call = __builtin_FUNCTION()) noexcept {
  const auto create = [&] {
    if constexpr (std::is_pointer_v<decltype(body())>)
      return body();
    else
      return handOut(body());
  };
  const HostCall scope(call);
  decltype(create()) result = nullptr;
  const cl_int code = apiCall(target, [&] { result = create(); }, call);
  if (errorCode) *errorCode = code;
  return result;
}

}  // namespace weft
