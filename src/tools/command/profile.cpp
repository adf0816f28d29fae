#include <fmt/format.h>

#include "tools/command/driver_log.h"
#include "tools/command/kernel_rates.h"
#include "tools/command/profile_page.h"
#include "tools/command/profile_report.h"
#include "tools/command/subcommands.h"
#include "tools/command/user_program.h"
#include "tools/command/variant_report.h"
#include "tools/offline/file_contents.h"

namespace weft {
namespace {

constexpr Option explained = {"--explain", "",
                              "Add each kernel's rates, plan and time by source line"};
constexpr Option html = {"--html", "FILE", "Write all that and the timeline as one web page"};
constexpr Option dump = {"--dump", "DIR",
                         "Write each kernel's source, explanation, IR and assembly"};
constexpr Option kernelWanted = {"--kernel", "NAME", "Do those three only for this kernel"};
constexpr Option timeline = {"--timeline", "FILE", "Also write a timeline that Perfetto opens"};
constexpr Option from = {"--from", "FILE", "Run nothing, and read what WEFT_PROFILE=FILE recorded"};

// A path that cannot be written is better found before a long run than after it.
void prepareOutputs(const Arguments& arguments) {
  for (const Option& option : {timeline, html})
    if (const std::optional<std::string> path = arguments[option]) writeOutput(*path, "");
  if (const std::optional<std::string> folder = arguments[dump])
    if (std::error_code error; std::filesystem::create_directories(*folder, error), error)
      throw std::system_error(error, "cannot create " + *folder);
}

bool asksForDetail(const Arguments& arguments) {
  return arguments.has(explained) || arguments.has(html) || arguments.has(dump);
}

void reportInDetail(std::span<const ProfileRecord> records, const std::string& tables,
                    const Arguments& arguments) {
  // The kernels that measure the machine's limits are no part of the profile.
  unsetenv("WEFT_PROFILE");
  const std::vector<RecordedVariant> variants = variantsIn(records, arguments[kernelWanted]);
  if (variants.empty() && arguments.has(kernelWanted))
    fmt::print(stderr, "No kernel named {} ran.\n", *arguments[kernelWanted]);
  std::vector<Explanation> reports;
  std::ranges::transform(variants, std::back_inserter(reports), reportOn);
  if (arguments.has(dump)) dumpVariants(*arguments[dump], variants, reports);
  if (!arguments.has(explained) && !arguments.has(html)) return;

  const std::string rates = ratesOf(variants);
  if (arguments.has(explained)) {
    fmt::print(stderr, "{}", rates);
    for (const Explanation& report : reports) fmt::print(stderr, "\n{}", report.text());
  }
  if (const std::optional<std::string> path = arguments[html]) {
    const std::string title =
        arguments[from].value_or(fmt::format("{}", fmt::join(arguments.operands, " ")));
    writeOutput(*path, pageOf(title, tables + rates, records, reports));
  }
}

void report(std::span<const ProfileRecord> records, const Arguments& arguments) {
  const std::string tables = tableOf(records) + plansOf(records);
  fmt::print(stderr, "{}", tables);
  if (const std::optional<std::string> path = arguments[timeline])
    writeOutput(*path, timelineOf(records));
  if (asksForDetail(arguments)) reportInDetail(records, tables, arguments);
}

int profile(const Arguments& arguments) {
  if (arguments.has(kernelWanted) && !asksForDetail(arguments))
    throw Stop(exitBadUsage, "--kernel needs --explain, --html or --dump");
  if (const std::optional<std::string> log = arguments[from]) {
    if (!arguments.operands.empty()) throw Stop(exitBadUsage, "--from takes no program");
    const std::vector<ProfileRecord> records = readProfile(readFile(*log));
    prepareOutputs(arguments);
    report(records, arguments);
    return exitSuccess;
  }
  if (!arguments.operands.empty()) prepareOutputs(arguments);
  const DriverLog log("WEFT_PROFILE");
  const int status = runProgram(arguments);
  report(readProfile(readFile(log.path())), arguments);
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
