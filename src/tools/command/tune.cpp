#include <fmt/format.h>

#include "support/settings.h"
#include "tools/cli/file_contents.h"
#include "tools/command/driver.h"
#include "tools/command/driver_log.h"
#include "tools/command/subcommands.h"
#include "tools/command/system.h"
#include "tools/command/user_program.h"

namespace weft {
namespace {

int tune(const Arguments& arguments) {
  if (settings().cacheBytes == 0)
    throw Stop(exitCannotPrepare, "WEFT_CACHE_SIZE=0 leaves nowhere to keep what is found");
  setVariable("WEFT_TUNE", "full");
  const DriverLog log("WEFT_PROFILE");
  const int status = runProgram(arguments);
  const std::string plans = driverServices().comparedPlans(readFile(log.path()));
  fmt::print(stderr, "{}",
             plans.empty() ? "No kernel ran for long enough to compare two plans.\n" : plans);
  return status;
}

}  // namespace

const Subcommand tuneCommand = {
    .name = "tune",
    .operands = "[--] PROGRAM [ARGUMENT...]",
    .summary = "Runs a program on Weft, and measures every plan of its kernels",
    .details =
        "The winners are kept in the disk cache, for later runs to start from. If some plans\n"
        "are left untried, run it again. The exit code is the program's.",
    .options = {asOption},
    .runsProgram = true,
    .run = tune,
};

}  // namespace weft
