// What the kernel compiler makes of one kernel, as text.
#pragma once

#include "tools/offline/annotated_source.h"
#include "tools/offline/kernel_choice.h"

namespace weft {

// The IR is that which the backend gets.
std::string irOf(const KernelChoice& choice);
std::string assemblyOf(const KernelChoice& choice);

// Whether a work-item may wait for another. The driver then gives the kernel another key.
bool mayWait(const KernelChoice& choice);

struct Explanation {
  std::string text() const { return summary + source.text(); }

  std::string summary;  // Whole lines.
  AnnotatedSource source;
};

// The source, with each line's width and what becomes of its accesses and branches. The program
// must have been built with line tables.
Explanation explain(const KernelChoice& choice);

}  // namespace weft
