#include "os/caller.h"

#include <fmt/core.h>

#include <array>
#include <span>

#include "os/windows/modules.h"

namespace weft {

const void* callerOfDriver() {
  std::array<void*, 16> frames;
  const size_t count = RtlCaptureStackBackTrace(0, frames.size(), frames.data(), nullptr);
  const HMODULE driver = moduleAround(reinterpret_cast<const void*>(&callerOfDriver));
  const HMODULE loader = GetModuleHandleW(L"OpenCL.dll");
  for (const void* frame : std::span(frames).first(count))
    // A frame holds the address that follows its call.
    if (const HMODULE module = moduleAround(frame); module && module != driver && module != loader)
      return static_cast<const char*>(frame) - 1;
  return nullptr;
}

std::string describeCode(const void* address) {
  const HMODULE module = moduleAround(address);
  if (!module) return "";
  return fmt::format("{}+{:#x}", pathOf(module),
                     static_cast<const char*>(address) - reinterpret_cast<const char*>(module));
}

}  // namespace weft
