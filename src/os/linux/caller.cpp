#include "os/caller.h"

#include <fmt/core.h>

#include <execinfo.h>
#include <link.h>

#include <array>
#include <optional>
#include <span>

#include "os/fork_delay.h"

namespace weft {
namespace {

struct LoadedFile {
  const char* name;  // Empty for the program.
  uintptr_t base;
  // The segment that was asked for.
  uintptr_t begin;
  size_t bytes;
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
            search.found = {file->dlpi_name, file->dlpi_addr, file->dlpi_addr + segment.p_vaddr,
                            segment.p_memsz};
        return search.found.has_value();
      },
      &search);
  return search.found;
}

}  // namespace

const void* callerOfDriver() {
  // The child of a fork would find the loader's lock taken.
  const ScopedForkDelay delay;
  std::array<void*, 16> frames;
  static const std::optional<LoadedFile> driver =
      fileAround(reinterpret_cast<const void*>(&fileAround));
  for (const void* frame : std::span(frames).first(backtrace(frames.data(), frames.size()))) {
    // A search takes microseconds in a process with many libraries.
    if (!driver || reinterpret_cast<uintptr_t>(frame) - driver->begin < driver->bytes) continue;
    const std::optional<LoadedFile> file = fileAround(frame);
    // A frame holds the address that follows its call.
    if (file && std::string_view(file->name).find("libOpenCL.") == std::string_view::npos)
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
