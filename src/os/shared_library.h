// Shared libraries that the application has loaded. The driver never loads one itself.
#pragma once

namespace weft {

// Null unless it is loaded already. A null name stands for the program and what it is linked with.
// The library stays loaded until the handle is released.
void* retainLoadedLibrary(const char* name);
void releaseLibrary(void* library);

// Null if there is none.
void* findSymbol(void* library, const char* name);

// Keeps the library that holds `code` from being unloaded, and so from running its destructors.
void keepLibraryLoaded(const void* code);

}  // namespace weft
