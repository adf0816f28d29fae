// Tells gdb of generated code, through the interface that its manual gives for JIT compilers.
#pragma once

#include <cstdint>

#include "compiler/target/loaded_object.h"

namespace weft {

// A debugger knows the code for as long as this lives, also one that attaches later.
class DebuggerEntry {
 public:
  // gdb fixes this layout.
  struct Link {
    Link* next;
    Link* previous;
    const char* object;
    uint64_t size;
  };

  // `code` was loaded from `object`, and must outlive the entry.
  DebuggerEntry(std::string object, const LoadedObject& code);
  DebuggerEntry(const DebuggerEntry&) = delete;
  ~DebuggerEntry();

 private:
  std::string object_;
  Link link_;
};

}  // namespace weft
