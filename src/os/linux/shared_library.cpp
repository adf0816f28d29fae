#include "os/shared_library.h"

#include <dlfcn.h>

namespace weft {

void* retainLoadedLibrary(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_NOLOAD); }

void releaseLibrary(void* library) { dlclose(library); }

void* findSymbol(void* library, const char* name) { return dlsym(library, name); }

void keepLibraryLoaded(const void* code) {
  if (Dl_info library; dladdr(code, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace weft
