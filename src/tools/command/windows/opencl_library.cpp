#include "tools/command/opencl_library.h"

#include "os/shared_library.h"
#include "support/error.h"
#include "tools/command/windows/error_text.h"

namespace weft {

// The working folder is not searched.
OpenClLibrary::OpenClLibrary(const std::string& name)
    : handle_(LoadLibraryExW(toUtf16(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (!handle_) fail(CL_INVALID_PLATFORM, "{}: {}", name, errorText());
}

void* OpenClLibrary::symbol(const char* name) const {
  void* address = findSymbol(handle_, name);
  require(address, CL_INVALID_PLATFORM, "the library lacks {}", name);
  return address;
}

}  // namespace weft
