// Owners of OpenCL objects, and calls that throw when they fail.
#pragma once

#include <CL/cl.h>

#include <source_location>
#include <string>
#include <utility>

namespace weft::test {

// Holds one reference, and converts to the plain handle.
template <typename T, cl_int (*releaseObject)(T)>
class Handle {
 public:
  Handle(T object = nullptr) : object_(object) {}
  Handle(Handle&& other) noexcept : object_(other.take()) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() { reset(); }

  operator T() const { return object_; }
  T get() const { return object_; }
  // For a list of one, such as a wait list.
  const T* address() const { return &object_; }
  // For a parameter that returns an object, such as an event.
  T* out() {
    reset();
    return &object_;
  }
  // Gives the reference to the caller.
  T take() { return std::exchange(object_, nullptr); }
  void reset() {
    if (object_) releaseObject(take());
  }

 private:
  T object_;
};

using ContextHandle = Handle<cl_context, clReleaseContext>;
using DeviceHandle = Handle<cl_device_id, clReleaseDevice>;
using EventHandle = Handle<cl_event, clReleaseEvent>;
using KernelHandle = Handle<cl_kernel, clReleaseKernel>;
using MemHandle = Handle<cl_mem, clReleaseMemObject>;
using ProgramHandle = Handle<cl_program, clReleaseProgram>;
using QueueHandle = Handle<cl_command_queue, clReleaseCommandQueue>;
using SamplerHandle = Handle<cl_sampler, clReleaseSampler>;

// Throws unless `status` is CL_SUCCESS. GoogleTest reports the exception as a failure.
void check(cl_int status, std::source_location where = std::source_location::current());

// Calls a function whose last parameter is errcode_ret, and checks that code:
//   EventHandle event = create(clCreateUserEvent, context);
template <typename Function, typename... Arguments>
auto create(Function function, const Arguments&... arguments) {
  cl_int status = CL_INVALID_VALUE;
  auto result = function(arguments..., &status);
  check(status);
  return result;
}

// The code that such a function gives: errorOf(clCreateUserEvent, nullptr).
template <typename Function, typename... Arguments>
cl_int errorOf(Function function, const Arguments&... arguments) {
  cl_int status = CL_SUCCESS;
  function(arguments..., &status);
  return status;
}

// The answer of a clGet*Info function, as a plain value, a std::string or a std::vector:
//   info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS)
template <typename T, typename Function, typename... Arguments>
T info(Function function, const Arguments&... arguments) {
  T value{};
  if constexpr (requires { value.resize(0); }) {
    size_t bytes = 0;
    check(function(arguments..., 0, nullptr, &bytes));
    value.resize(bytes / sizeof(typename T::value_type));
    if (bytes != 0) check(function(arguments..., bytes, value.data(), nullptr));
    if constexpr (std::is_same_v<T, std::string>) value.resize(value.empty() ? 0 : bytes - 1);
  } else {
    check(function(arguments..., sizeof(T), &value, nullptr));
  }
  return value;
}

}  // namespace weft::test
