#include "compiler/instrument/debugger_entry.h"

#include <llvm/BinaryFormat/ELF.h>

#include <cstring>

#include "os/fork_delay.h"

namespace weft {

// NOLINTBEGIN(misc-use-internal-linkage): an exported variable has these types.
enum class DebuggerChange : uint32_t { none, added, removed };

// gdb fixes this layout.
struct DebuggerDescriptor {
  uint32_t version = 1;
  DebuggerChange change = DebuggerChange::none;
  DebuggerEntry::Link* changed = nullptr;
  DebuggerEntry::Link* first = nullptr;
};
// NOLINTEND(misc-use-internal-linkage)

namespace {

constinit BriefMutex descriptorMutex;

// gdb relocates the debug information itself, given each section's address in its header.
std::string withAddresses(std::string object, const LoadedObject& code) {
  using llvm::ELF::Elf64_Ehdr, llvm::ELF::Elf64_Shdr;
  Elf64_Ehdr file;
  std::memcpy(&file, object.data(), sizeof(file));
  std::vector<Elf64_Shdr> sections(file.e_shnum);
  const size_t bytes = sections.size() * sizeof(Elf64_Shdr);
  std::memcpy(sections.data(), &object[file.e_shoff], bytes);
  const char* names = &object[sections[file.e_shstrndx].sh_offset];
  for (Elf64_Shdr& section : sections)
    section.sh_addr = reinterpret_cast<uintptr_t>(code.section(names + section.sh_name).data());
  std::memcpy(&object[file.e_shoff], sections.data(), bytes);
  return object;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): gdb looks for these names.
extern "C" {
constinit DebuggerDescriptor __jit_debug_descriptor;

// gdb keeps a breakpoint here, so the call must not be optimised away.
[[gnu::noinline]] void __jit_debug_register_code() { asm volatile("" ::: "memory"); }
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

DebuggerEntry::DebuggerEntry(std::string object, const LoadedObject& code)
    : object_(withAddresses(std::move(object), code)),
      link_{.object = object_.data(), .size = object_.size()} {
  const std::scoped_lock lock(descriptorMutex);
  link_.next = __jit_debug_descriptor.first;
  if (link_.next) link_.next->previous = &link_;
  __jit_debug_descriptor = {.change = DebuggerChange::added, .changed = &link_, .first = &link_};
  __jit_debug_register_code();
}

DebuggerEntry::~DebuggerEntry() {
  const std::scoped_lock lock(descriptorMutex);
  (link_.previous ? link_.previous->next : __jit_debug_descriptor.first) = link_.next;
  if (link_.next) link_.next->previous = link_.previous;
  __jit_debug_descriptor.change = DebuggerChange::removed;
  __jit_debug_descriptor.changed = &link_;
  __jit_debug_register_code();
}

}  // namespace weft
