// Checks of the kinds of parameter that many calls take.
#pragma once

#include <span>

#include "support/error.h"

namespace weft {

// A list that is NULL exactly when its count is zero.
template <class Element>
std::span<Element> checkedList(const char* countName, cl_uint count, const char* listName,
                               Element* list, cl_int code = CL_INVALID_VALUE) {
  require((count == 0) == (list == nullptr), code, "{} is {}, but {} is {}NULL", countName, count,
          listName, list ? "not " : "");
  return {list, count};
}

// A list that must have an element.
template <class Element>
std::span<Element> requiredList(const char* countName, cl_uint count, const char* listName,
                                Element* list) {
  require(count > 0, CL_INVALID_VALUE, "{} is 0", countName);
  require(list != nullptr, CL_INVALID_VALUE, "{} is NULL", listName);
  return {list, count};
}

inline void checkKnownBits(const char* argument, cl_bitfield bits, cl_bitfield known) {
  require(!(bits & ~known), CL_INVALID_VALUE, "{} has the bits {:#x}, which mean nothing here",
          argument, bits & ~known);
}

}  // namespace weft
