#include "os/shared_library.h"

#include <dlfcn.h>

namespace weft {

void* retainLoadedLibrary(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_NOLOAD); }

void releaseLibrary(void* library) { dlclose(library); }

void* findSymbol(void* library, const char* name) { return dlsym(library, name); }

}  // namespace weft
