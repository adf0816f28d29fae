#include "tools/services/profile.h"

#include "tools/cli/file_contents.h"
#include "tools/command/driver.h"
#include "tools/command/driver_log.h"
#include "tools/command/subcommands.h"
#include "tools/command/system.h"
#include "tools/command/user_program.h"

namespace weft {
namespace {

using namespace profile_options;

// A path that cannot be written is better found before a long run than after it.
void prepareOutputs(const Arguments& arguments) {
  for (const Option& option : {timeline, html})
    if (const std::optional<std::string> path = arguments[option]) writeOutput(*path, "");
  if (const std::optional<std::string> folder = arguments[dump])
    if (std::error_code error; std::filesystem::create_directories(*folder, error), error)
      throw std::system_error(error, "cannot create " + *folder);
}

void report(const std::string& log, const Arguments& arguments) {
  // The kernels that measure the machine's limits are no part of the profile.
  setVariable("WEFT_PROFILE", std::nullopt);
  driverServices().reportProfile(log, arguments);
}

int profile(const Arguments& arguments) {
  if (arguments.has(kernelWanted) && !asksForDetail(arguments))
    throw Stop(exitBadUsage, "--kernel needs --explain, --html or --dump");
  if (const std::optional<std::string> log = arguments[from]) {
    if (!arguments.operands.empty()) throw Stop(exitBadUsage, "--from takes no program");
    const std::string records = readFile(*log);
    prepareOutputs(arguments);
    report(records, arguments);
    return exitSuccess;
  }
  if (!arguments.operands.empty()) prepareOutputs(arguments);
  const DriverLog log("WEFT_PROFILE");
  const int status = runProgram(arguments);
  report(readFile(log.path()), arguments);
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
    .options = {explained, html, dump, kernelWanted, timeline, from, asOption},
    .runsProgram = true,
    .run = profile,
};

}  // namespace weft
