#include "os/shared_library.h"

#include <windows.h>

namespace weft {

void* retainLoadedLibrary(const char* name) {
  HMODULE library = nullptr;
  GetModuleHandleExA(0, name, &library);
  return library;
}

void releaseLibrary(void* library) { FreeLibrary(static_cast<HMODULE>(library)); }

void* findSymbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void keepLibraryLoaded(const void* code) {
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     static_cast<const wchar_t*>(code), &library);
}

}  // namespace weft
