#include "os/windows/modules.h"

#include "support/windows/wide_text.h"

namespace weft {

HMODULE moduleAround(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      static_cast<const wchar_t*>(address), &module);
  return module;
}

std::string pathOf(HMODULE module) {
  return toUtf8(wideTextFrom(
      [&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); }));
}

}  // namespace weft
