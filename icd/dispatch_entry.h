// An entry of the table through which a loader calls the driver.
#pragma once

#include <CL/cl_icd.h>

#include <span>
#include <string_view>

namespace weft {

struct DispatchEntry {
  std::string_view name;
  size_t slot;
  void* function;
};

template <class Function>
void* untyped(Function* function) {
  return reinterpret_cast<void*>(function);
}

#define SLOT(name) (offsetof(cl_icd_dispatch, name) / sizeof(void*))
#define TYPE(name) std::remove_pointer_t<decltype(cl_icd_dispatch::name)>
#define ENTRY(name) DispatchEntry(#name, SLOT(name), untyped<TYPE(name)>(name))

// Each system defines this. Outside Windows, the functions refuse.
std::span<const DispatchEntry> direct3dEntries();

}  // namespace weft
