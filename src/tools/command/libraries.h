// Finds the driver that belongs to this command, and calls into it or into a loader.
#pragma once

#include <CL/cl.h>

#include <filesystem>

namespace weft {

// Beside the command in a build folder, or in the library folder of the same prefix. Throws if it
// is in neither.
std::filesystem::path findDriver();

// A driver or a loader. It is never unloaded.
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

// Throws unless the driver has a device that can be used.
cl_device_id availableDevice(const OpenClLibrary& driver);

}  // namespace weft
