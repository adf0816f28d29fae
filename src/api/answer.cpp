// Copies the result of a query to the application.
#include "api/answer.h"

#include <cstring>

#include "support/error.h"

namespace weft {

void* Answer::reserve(size_t size) const {
  require(!value_ || capacity_ >= size, CL_INVALID_VALUE,
          "param_value_size is {}, but the answer takes {} bytes", capacity_, size);
  if (sizeResult_) *sizeResult_ = size;
  return value_;
}

void Answer::setBytes(const void* bytes, size_t size) const {
  void* target = reserve(size);
  if (target && size != 0) std::memcpy(target, bytes, size);
}

void Answer::setString(std::string_view text) const {
  if (auto* target = static_cast<char*>(reserve(text.size() + 1)))
    target[text.copy(target, text.size())] = '\0';
}

void rejectQuery(cl_uint name) {
  fail(CL_INVALID_VALUE, "param_name {:#x} is not a query that this call answers", name);
}

}  // namespace weft
