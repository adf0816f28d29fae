// Checks of the kinds of parameter that many calls take.
#pragma once

#include <algorithm>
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

// The result of a call such as clGetDeviceIDs.
template <class Objects, class HandleType>
void listObjects(const Objects& objects, const char* listName, cl_uint capacity, HandleType* list,
                 cl_uint* count) {
  require(list || count, CL_INVALID_VALUE, "{0} and num_{0} are both NULL", listName);
  require(!list || capacity > 0, CL_INVALID_VALUE, "num_entries is 0, but {} is not NULL",
          listName);
  if (list) std::copy_n(objects.begin(), std::min<size_t>(objects.size(), capacity), list);
  if (count) *count = objects.size();
}

inline void checkKnownBits(const char* argument, cl_bitfield bits, cl_bitfield known) {
  require(!(bits & ~known), CL_INVALID_VALUE, "{} has the bits {:#x}, which mean nothing here",
          argument, bits & ~known);
}

}  // namespace weft
