#include "tools/command/opencl_library.h"

#include "os/shared_library.h"
#include "support/error.h"
#include "tools/command/windows/error_text.h"

namespace weft {

// It is sought as a program would seek it, but not in the working folder.
OpenClLibrary::OpenClLibrary(const std::string& name) {
  SetDllDirectoryW(L"");
  handle_ = LoadLibraryW(toUtf16(name).c_str());
  if (!handle_) fail(CL_INVALID_PLATFORM, "{}: {}", name, errorText());
}

void* OpenClLibrary::symbol(const char* name) const {
  void* address = findSymbol(handle_, name);
  require(address, CL_INVALID_PLATFORM, "the library lacks {}", name);
  return address;
}

}  // namespace weft
