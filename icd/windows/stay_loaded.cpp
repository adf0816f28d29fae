// The driver stays mapped after FreeLibrary, since its threads may still be running.
#include "os/shared_library.h"

namespace {

// This runs under the loader's lock, as every static's constructor does. None may start a thread
// and wait for it, or load a DLL.
[[gnu::constructor]] void stayLoaded() {
  weft::keepLibraryLoaded(reinterpret_cast<const void*>(&stayLoaded));
}

}  // namespace
