// The one way that the driver fails: an OpenCL error code and a sentence that names the cause.
#pragma once

#include <CL/cl.h>
#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace weft {

class Error : public std::runtime_error {
 public:
  Error(cl_int code, const std::string& cause) : std::runtime_error(cause), code_(code) {}
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

[[noreturn]] void throwError(cl_int code, fmt::string_view cause, fmt::format_args values);

// LLVM and Clang are built without exceptions: never fail inside a callback that they run.
template <class... Values>
[[noreturn]] void fail(cl_int code, fmt::format_string<const Values&...> cause,
                       const Values&... values) {
  throwError(code, cause, fmt::make_format_args(values...));
}

template <class... Values>
void require(bool condition, cl_int code, fmt::format_string<const Values&...> cause,
             const Values&... values) {
  if (!condition) [[unlikely]]
    throwError(code, cause, fmt::make_format_args(values...));
}

}  // namespace weft
