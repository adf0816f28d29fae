#include "tools/command/opencl_library.h"

#include <dlfcn.h>

#include "support/error.h"

namespace weft {

OpenClLibrary::OpenClLibrary(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW)) {
  if (!handle_) throw Error(CL_INVALID_PLATFORM, dlerror());
}

void* OpenClLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (!address) throw Error(CL_INVALID_PLATFORM, dlerror());
  return address;
}

}  // namespace weft
