#include "os/caller.h"

#include <fmt/core.h>

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <array>
#include <span>

namespace weft {
namespace {

// Unlike dladdr, this searches no table of symbols.
const link_map* fileAround(const void* address) {
  dl_find_object found{};
  return _dl_find_object(const_cast<void*>(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

}  // namespace

const void* callerOfDriver() {
  std::array<void*, 16> frames;
  const link_map* driver = fileAround(reinterpret_cast<const void*>(&fileAround));
  for (const void* frame : std::span(frames).first(backtrace(frames.data(), frames.size()))) {
    const link_map* file = fileAround(frame);
    // A frame holds the address that follows its call.
    if (file && file != driver &&
        std::string_view(file->l_name).find("libOpenCL.") == std::string_view::npos)
      return static_cast<const char*>(frame) - 1;
  }
  return nullptr;
}

std::string describeCode(const void* address) {
  const link_map* file = fileAround(address);
  if (!file) return "";
  return fmt::format("{}+{:#x}", *file->l_name ? file->l_name : program_invocation_name,
                     reinterpret_cast<uintptr_t>(address) - file->l_addr);
}

}  // namespace weft
