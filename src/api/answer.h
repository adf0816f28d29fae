// The three result parameters that every clGet*Info call ends with.
#pragma once

#include <CL/cl.h>

#include <ranges>
#include <string_view>
#include <type_traits>

namespace weft {

// Each setter fails with CL_INVALID_VALUE if param_value is too small.
class Answer {
 public:
  Answer(size_t capacity, void* value, size_t* sizeResult)
      : capacity_(capacity), value_(value), sizeResult_(sizeResult) {}

  // The type is always spelled out, since the specification fixes it.
  template <class T>
  void set(const std::type_identity_t<T>& value) const {
    setBytes(&value, sizeof(T));  // NOLINT(bugprone-sizeof-expression): a handle is a pointer.
  }

  template <std::ranges::contiguous_range Range>
  void setArray(const Range& values) const {
    setBytes(std::ranges::data(values),
             std::ranges::size(values) * sizeof(std::ranges::range_value_t<Range>));
  }

  void setString(std::string_view text) const;
  void setBytes(const void* bytes, size_t size) const;

  // Checks and reports the size, and returns param_value, which may be NULL, for the caller to use.
  void* reserve(size_t size) const;

 private:
  size_t capacity_;
  void* value_;
  size_t* sizeResult_;
};

[[noreturn]] void rejectQuery(cl_uint name);

}  // namespace weft
