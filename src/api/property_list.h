// Lists of names and values that end with a zero.
#pragma once

#include <vector>

#include "support/error.h"

namespace weft {

// Passes each name and value to `read`, and returns a copy for the object to keep: empty for NULL,
// and otherwise with the final zero. A name that comes twice fails with `repeatedCode`.
template <class Property, class Read>
std::vector<Property> readProperties(const Property* list, cl_int repeatedCode, const Read& read) {
  if (!list) return {};
  const Property* next = list;
  for (; *next != 0; next += 2) {
    for (const Property* earlier = list; earlier != next; earlier += 2)
      require(*earlier != *next, repeatedCode, "properties has the name {:#x} twice", *next);
    read(next[0], next[1]);
  }
  return {list, next + 1};
}

}  // namespace weft
