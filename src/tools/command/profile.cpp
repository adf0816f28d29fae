#include <fmt/format.h>

#include "tools/command/driver_log.h"
#include "tools/command/profile_report.h"
#include "tools/command/subcommands.h"
#include "tools/command/user_program.h"
#include "tools/offline/file_contents.h"

namespace weft {
namespace {

constexpr Option timeline = {"--timeline", "FILE", "Also write a timeline that Perfetto opens"};
constexpr Option from = {"--from", "FILE", "Run nothing, and read what WEFT_PROFILE=FILE recorded"};

void report(const std::string& log, const Arguments& arguments) {
  const std::vector<ProfileRecord> records = readProfile(readFile(log));
  fmt::print(stderr, "{}{}", tableOf(records), plansOf(records));
  if (const std::optional<std::string> path = arguments[timeline])
    writeOutput(*path, timelineOf(records));
}

int profile(const Arguments& arguments) {
  if (const std::optional<std::string> log = arguments[from]) {
    if (!arguments.operands.empty()) throw Stop(exitBadUsage, "--from takes no program");
    report(*log, arguments);
    return exitSuccess;
  }
  // A path that cannot be written is better found before a long run than after it.
  if (arguments.has(timeline) && !arguments.operands.empty()) writeOutput(*arguments[timeline], "");
  const DriverLog log("WEFT_PROFILE");
  const int status = runProgram(arguments);
  report(log.path(), arguments);
  return status;
}

}  // namespace

const Subcommand profileCommand = {
    .name = "profile",
    .operands = "[--] PROGRAM [ARGUMENT...]",
    .summary = "Runs a program on Weft, and shows where its kernels' time goes",
    .details =
        "The table goes to stderr, and covers the program's children too. The exit code is\n"
        "the program's.",
    .options = {timeline, from, asOption},
    .runsProgram = true,
    .run = profile,
};

}  // namespace weft
