// Entries for the extensions that have a place in the dispatch table and that Weft does not have.
// A loader calls through the table without looking, so each has to answer.
#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include "api/boundary.h"

namespace weft {

template <size_t Size>
struct Literal {
  constexpr Literal(const char (&characters)[Size]) { std::copy_n(characters, Size, text); }
  char text[Size];
};

// Fails with `Code`, and blames the want of `Extension`. An entry's first parameter is what the
// loader dispatches on, and one that creates an object ends with errcode_ret.
template <Literal Call, Literal Extension, cl_int Code, class Result, class First, class... Rest>
Result refuse([[maybe_unused]] First first, [[maybe_unused]] Rest... rest) {
  const Handle* handle = nullptr;
  if constexpr (std::is_convertible_v<First, const Handle*>) handle = first;
  const cl_int code =
      apiCall(handle, [] { fail(Code, "Weft does not have {}", +Extension.text); }, Call.text);
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* errorCode = std::get<sizeof...(Rest) - 1>(std::tie(rest...))) *errorCode = code;
    return nullptr;
  } else {
    return code;
  }
}

}  // namespace weft
