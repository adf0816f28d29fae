#include "runtime/gl/binding.h"

#include "os/shared_library.h"
#include "support/error.h"

namespace weft::gl {

LoadedLibrary::LoadedLibrary(std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (!handle_) handle_ = retainLoadedLibrary(name);
  require(handle_, invalidShareGroup, "the process has not loaded {}, so it has no such context",
          *names.begin());
}

void* LoadedLibrary::find(const char* name) const {
  void* function = findSymbol(handle_, name);
  require(function, invalidShareGroup, "the window system's library lacks {}", name);
  return function;
}

}  // namespace weft::gl
