// The findings that the user does not want to hear of. docs/debugging.md gives the file's form.
#pragma once

#include "runtime/reports/report.h"

namespace weft {

class Suppressions {
 public:
  Suppressions() = default;
  // Fails with CL_INVALID_VALUE, and names the line that is wrong.
  explicit Suppressions(const std::string& path);

  bool cover(const Report& report) const;

 private:
  // Each is a pattern.
  struct Rule {
    std::string kind;
    std::string kernel = "*";
    std::string place = "*";
  };

  std::vector<Rule> rules_;
};

// By WEFT_CHECK_SUPPRESS.
bool isSuppressed(const Report& report);

// By WEFT_CHECK_KERNELS.
bool isKernelSelected(const std::string& name);

}  // namespace weft
