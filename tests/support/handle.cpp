#include "support/handle.h"

#include <fmt/format.h>

#include <stdexcept>

namespace weft::test {

void check(cl_int status, std::source_location where) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(
      fmt::format("{}:{}: an OpenCL call gave {}", where.file_name(), where.line(), status));
}

}  // namespace weft::test
