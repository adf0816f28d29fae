// Finds the errors of one attempt to compile that a further attempt could do without.
#pragma once

#include <clang/Basic/Diagnostic.h>

#include "compiler/frontend/allowances.h"
#include "compiler/frontend/options.h"

namespace weft {

struct ErrorReview {
  Allowances next;  // Starts as those of the attempt.
  // For the log, should a further attempt succeed: one for each error that `next` does away with.
  std::string warnings;
  // For the log, should this attempt be the last: how to write such code portably.
  std::set<std::string_view> advice;
};

// Hears the diagnostics too, by their numbers and arguments.
void reviewErrors(clang::DiagnosticsEngine& diagnostics, const CompileOptions& options,
                  ErrorReview& review);

}  // namespace weft
