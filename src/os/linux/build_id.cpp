#include "os/build_id.h"

#include <elf.h>

#include <span>

#include "support/sizes.h"

// The linker defines this at the start of the file.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];

namespace weft {

std::string_view buildId() {
  const auto& file = *reinterpret_cast<const Elf64_Ehdr*>(__ehdr_start);
  const std::span segments(reinterpret_cast<const Elf64_Phdr*>(__ehdr_start + file.e_phoff),
                           file.e_phnum);
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    const char* notes = __ehdr_start + segment.p_vaddr;
    for (size_t at = 0; at < segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(notes + at);
      const std::string_view owner(notes + at + sizeof(note), note.n_namesz);
      at = roundUp(at + sizeof(note) + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID && owner.starts_with(ELF_NOTE_GNU))
        return {notes + at, note.n_descsz};
      at = roundUp(at + note.n_descsz, segment.p_align);
    }
  }
  return {};
}

}  // namespace weft
