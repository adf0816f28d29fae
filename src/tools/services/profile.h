// The reports of `weft profile` and `weft tune`. A log is what WEFT_PROFILE recorded.
#pragma once

#include "tools/cli/command_line.h"

namespace weft {

namespace profile_options {
constexpr Option explained = {"--explain", "",
                              "Add each kernel's rates, plan and time by source line"};
constexpr Option html = {"--html", "FILE", "Write all that and the timeline as one web page"};
constexpr Option dump = {"--dump", "DIR",
                         "Write each kernel's source, explanation, IR and assembly"};
constexpr Option kernelWanted = {"--kernel", "NAME", "Do those three only for this kernel"};
constexpr Option timeline = {"--timeline", "FILE", "Also write a timeline that Perfetto opens"};
constexpr Option from = {"--from", "FILE", "Run nothing, and read what WEFT_PROFILE=FILE recorded"};

inline bool asksForDetail(const Arguments& arguments) {
  return arguments.has(explained) || arguments.has(html) || arguments.has(dump);
}
}  // namespace profile_options

// Prints the tables, and writes the files that the options name.
void reportProfile(const std::string& log, const Arguments& arguments);

// The plans that were compared, as a table. Empty if there are none.
std::string comparedPlans(const std::string& log);

}  // namespace weft
