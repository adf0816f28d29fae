#include "os/build_id.h"

#include <windows.h>

#include <span>

// The linker defines this at the start of the file.
extern "C" const char __ImageBase[];  // NOLINT(bugprone-reserved-identifier)

namespace weft {

// The hash has the place of a program database's GUID, which follows a signature of four letters.
std::string_view buildId() {
  const auto& start = *reinterpret_cast<const IMAGE_DOS_HEADER*>(__ImageBase);
  const auto& file = *reinterpret_cast<const IMAGE_NT_HEADERS*>(__ImageBase + start.e_lfanew);
  const auto [offset, bytes] = file.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
  const std::span entries(reinterpret_cast<const IMAGE_DEBUG_DIRECTORY*>(__ImageBase + offset),
                          bytes / sizeof(IMAGE_DEBUG_DIRECTORY));
  for (const IMAGE_DEBUG_DIRECTORY& entry : entries)
    if (entry.Type == IMAGE_DEBUG_TYPE_CODEVIEW)
      return {__ImageBase + entry.AddressOfRawData + 4, sizeof(GUID)};
  return {};
}

}  // namespace weft
