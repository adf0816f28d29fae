// What the checks of host calls know of one command: the memory that it was given, and used.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/host_checks/host_call.h"
#include "runtime/memory/footprint.h"
#include "runtime/reports/report.h"

namespace weft {

// One side of a transfer, a mapped region, or a kernel's argument.
struct Operand {
  enum class Use { read, write, atomic };
  // The first and the last address of a kernel's accesses of one Use.
  struct Span {
    uintptr_t first = UINTPTR_MAX;
    uintptr_t last = 0;
  };

  bool overlaps(const Operand& other) const {
    return !isGone && !other.isGone && area.overlaps(other.area);
  }
  void noteTouched(Use use, std::pair<uintptr_t, uintptr_t> addresses);

  std::string name;
  Footprint area;
  bool mayWrite = false;
  // A memory object or coarse-grained SVM, which is the device's only while it is not mapped.
  bool needsUnmapping = false;
  bool isArgument = false;
  bool isWriteOnlyImage = false;  // Whose writes are not followed.
  bool isGone = false;            // Its addresses may have been given to something else.
  std::array<Span, 3> touched;    // For each Use.
};

class CommandTrace {
 public:
  // That of the command which this thread is running, or null.
  static inline thread_local CommandTrace* running = nullptr;

  // As "the launch of 'scale'".
  std::string noun() const;
  Report report(ReportKind kind, std::string message) const;

  CallSite site;
  std::string kernel;
  std::vector<Operand> operands;
  // It may write to memory that is none of its operands.
  bool writesAnywhere = false;
  bool mayBeOrderedByAtomics = false;
  enum class Role { other, map, unmap };
  Role role = Role::other;
  bool mapsForWriting = false;
  CommandTrace* interrupted = nullptr;  // What the thread was running when this started.
  // Whether anything will ask for `touched`.
  bool wantsAccesses = false;
};

// One of two operands writes bytes that the other uses, as far as their commands have shown.
// `isStrict` counts an argument of which nothing is known as read in whole.
bool conflict(const Operand& a, const Operand& b, bool isStrict);

}  // namespace weft
