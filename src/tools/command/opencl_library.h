// Calls into a driver or an ICD loader that the command is not linked to.
#pragma once

#include <CL/cl.h>

#include <string>

namespace weft {

// It is never unloaded.
class OpenClLibrary {
 public:
  // Throws what the dynamic linker says.
  explicit OpenClLibrary(const std::string& name);

  // Throws if the library lacks it.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  void* handle_;
};

// An entry point of `library`, with the type that the OpenCL headers give it.
#define WEFT_ENTRY(library, name) (library).function<decltype(name)>(#name)

}  // namespace weft
