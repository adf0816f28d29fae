#include "os/caller.h"

#include <fmt/core.h>

#include <execinfo.h>
#include <link.h>

#include <array>
#include <optional>
#include <span>

namespace weft {
namespace {

struct LoadedFile {
  const char* name;  // Empty for the program.
  uintptr_t base;
};

// Unlike dladdr, this searches no table of symbols.
std::optional<LoadedFile> fileAround(const void* address) {
  struct Search {
    uintptr_t address;
    std::optional<LoadedFile> found;
  } search = {reinterpret_cast<uintptr_t>(address)};
  dl_iterate_phdr(
      [](dl_phdr_info* file, size_t, void* data) -> int {
        Search& search = *static_cast<Search*>(data);
        for (const ElfW(Phdr) & segment : std::span(file->dlpi_phdr, file->dlpi_phnum))
          if (segment.p_type == PT_LOAD &&
              search.address - (file->dlpi_addr + segment.p_vaddr) < segment.p_memsz)
            search.found = {file->dlpi_name, file->dlpi_addr};
        return search.found.has_value();
      },
      &search);
  return search.found;
}

}  // namespace

const void* callerOfDriver() {
  std::array<void*, 16> frames;
  const std::optional<LoadedFile> driver = fileAround(reinterpret_cast<const void*>(&fileAround));
  for (const void* frame : std::span(frames).first(backtrace(frames.data(), frames.size()))) {
    const std::optional<LoadedFile> file = fileAround(frame);
    // A frame holds the address that follows its call.
    if (file && driver && file->base != driver->base &&
        std::string_view(file->name).find("libOpenCL.") == std::string_view::npos)
      return static_cast<const char*>(frame) - 1;
  }
  return nullptr;
}

std::string describeCode(const void* address) {
  const std::optional<LoadedFile> file = fileAround(address);
  if (!file) return "";
  return fmt::format("{}+{:#x}", *file->name ? file->name : program_invocation_name,
                     reinterpret_cast<uintptr_t>(address) - file->base);
}

}  // namespace weft
