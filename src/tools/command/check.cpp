#include <fmt/format.h>

#include "support/settings.h"
#include "tools/command/driver_log.h"
#include "tools/command/subcommands.h"
#include "tools/command/user_program.h"

namespace weft {
namespace {

constexpr Option only = {"--only", "LIST", "Make only these checks, such as bounds,races"};

// The driver would ignore a mistyped list, and the program would pass unchecked.
void requireValidList(const std::string& list) {
  const Setting& setting = settingNamed("WEFT_CHECK");
  Settings chosen;
  if (setting.apply(list, chosen) || !chosen.checks.any())
    throw Stop(exitBadUsage, fmt::format("'{}' is no list of checks; WEFT_CHECK takes {}", list,
                                         setting.accepted));
}

int check(const Arguments& arguments) {
  if (const std::optional<std::string> list = arguments[only]) requireValidList(*list);
  setenv("WEFT_CHECK", arguments[only].value_or("1").c_str(), 1);
  const DriverLog reports("WEFT_CHECK_LOG");
  const int status = runProgram(arguments);
  if (is_empty(reports.path())) return status;
  fmt::print(stderr, "weft check: bugs were found in the kernels of {}\n", arguments.operands[0]);
  return exitFinding;
}

}  // namespace

const Subcommand checkCommand = {
    .name = "check",
    .operands = "[--] PROGRAM [ARGUMENT...]",
    .summary = "Runs a program on Weft, and reports the bugs of its kernels",
    .details =
        "The exit code is 99 if the program or a child of it had a finding, and otherwise\n"
        "the program's.",
    .options = {only, asOption},
    .runsProgram = true,
    .run = check,
};

}  // namespace weft
