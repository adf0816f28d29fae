// Turns the application's handles into objects. A handle's type decides its error code.
#pragma once

#include "runtime/objects/context.h"
#include "support/error.h"

namespace weft {

template <class T>
using HandleTo = T::HandleType;

struct KindDescription {
  cl_int invalidCode;
  const char* argument;  // What the specification usually calls such a parameter.
  const char* noun;
};

const KindDescription& describe(ObjectKind kind);

// A zero `code` or null `argument` stands for the usual one of the expected kind.
[[noreturn]] void rejectHandle(const Handle* handle, ObjectKind expected, const char* argument,
                               cl_int code, const char* noun = nullptr);
[[noreturn]] void rejectContext(ObjectKind kind, const char* argument);

template <class T>
T& checked(HandleTo<T> handle, const char* argument = nullptr, cl_int code = 0) {
  if (!handle || handle->dispatch != &dispatchTable || handle->kind != T::expectedKind) [[unlikely]]
    rejectHandle(handle, T::expectedKind, argument, code);
  if constexpr (requires { T::noun; }) {
    if (!T::matches(static_cast<T::Memory&>(*handle))) [[unlikely]]
      rejectHandle(handle, T::expectedKind, argument, code, T::noun);
  }
  return static_cast<T&>(*handle);
}

// Also fails, with CL_INVALID_CONTEXT, if the object belongs to another context.
template <class T>
T& checkedIn(const Context& context, HandleTo<T> handle, const char* argument = nullptr) {
  T& object = checked<T>(handle, argument);
  if (&object.context() != &context) [[unlikely]]
    rejectContext(T::expectedKind, argument);
  return object;
}

// Fails with CL_INVALID_DEVICE unless the handle is one of the context's devices.
Device& checkedDeviceOf(const Context& context, cl_device_id handle,
                        const char* argument = "device");

// The bodies of clRetain* and clRelease*.
template <class T>
void retainHandle(HandleTo<T> handle) {
  checked<T>(handle).retain();
}

template <class T>
void releaseHandle(HandleTo<T> handle) {
  checked<T>(handle).release(describe(T::expectedKind).invalidCode);
}

}  // namespace weft
