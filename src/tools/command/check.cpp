#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "runtime/reports/check_record.h"
#include "runtime/reports/suppressions.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/system.h"
#include "tools/cli/file_contents.h"
#include "tools/command/driver.h"
#include "tools/command/driver_log.h"
#include "tools/command/subcommands.h"
#include "tools/command/system.h"
#include "tools/command/user_program.h"

namespace weft {
namespace {

constexpr Option only = {"--only", "LIST", "Make only these checks, such as bounds,races"};
constexpr Option kernel = {"--kernel", "LIST", "Report only on these kernels, such as blur,scan_*"};
constexpr Option suppress = {"--suppress", "FILE", "Leave out the findings that the file lists"};
constexpr Option stop = {"--stop", "", "Fail a launch that has an error, and what waits for it"};
constexpr Option allowWarnings = {"--allow-warnings", "", "Do not fail for warnings alone"};
constexpr Option log = {"--log", "FILE", "Write the reports to a file as well"};
constexpr Option sarif = {"--sarif", "FILE", "Write them as SARIF 2.1.0"};

// The program may change its folder. Without the option, the setting keeps its file.
std::optional<std::string> passOnPath(const char* variable, std::optional<std::string> path) {
  if (const auto own = environmentVariable(variable); !path && own && !own->empty()) path = own;
  if (path) setVariable(variable, std::filesystem::absolute(*path).string());
  return path;
}

// Those of the option, or else of the setting, or else all. The driver would ignore a mistyped
// list, and the program would pass unchecked.
std::string chosenChecks(const Arguments& arguments) {
  const Setting& setting = settingNamed("WEFT_CHECK");
  const std::string own = environmentVariable(setting.name).value_or("");
  const std::string list = arguments[only].value_or(own.empty() ? "1" : own);
  Settings chosen;
  if (setting.apply(list, chosen) || (!chosen.checks.any() && arguments.has(only)))
    throw Stop(exitBadUsage, fmt::format("'{}' is no list of checks; WEFT_CHECK takes {}", list,
                                         setting.accepted));
  return chosen.checks.any() ? list : "1";
}

// Only code that was built with -g can stop at a finding's line.
void buildForDebugger() {
  const std::string given = environmentVariable("WEFT_BUILD_OPTIONS").value_or("");
  setVariable("WEFT_BUILD_OPTIONS", fmt::format("{} -g", given));
}

void passOnOptions(const Arguments& arguments) {
  if (arguments.has(kernel)) setVariable("WEFT_CHECK_KERNELS", arguments[kernel]);
  if (arguments.has(stop)) setVariable("WEFT_CHECK_STOP", "1");
  if (const std::optional<std::string> path =
          passOnPath("WEFT_CHECK_SUPPRESS", arguments[suppress])) {
    try {
      const Suppressions valid(*path);
    } catch (const Error& error) {
      throw Stop(exitBadUsage, error.what());
    }
  }
  if (!arguments.operands.empty() && arguments.operands[0].ends_with("gdb")) buildForDebugger();
  // A path that cannot be written is better known before a long run.
  for (const Option& output : {log, sarif})
    if (arguments.has(output)) writeOutput(*arguments[output], "");
  passOnPath("WEFT_CHECK_LOG", arguments[log]);
}

std::string counted(size_t count, const char* one, const char* several) {
  return fmt::format("{} {}", count, count == 1 ? one : several);
}

struct Outcome {
  explicit Outcome(std::vector<CheckRecord> records);
  std::string summary(const Arguments& arguments, const std::string& checks) const;

  size_t launches = 0;
  std::set<std::string> kernels;
  std::vector<CheckRecord> findings;
  size_t errors = 0;
  size_t warnings = 0;
  std::map<std::string_view, size_t> byKind;
};

Outcome::Outcome(std::vector<CheckRecord> records) {
  std::set<std::string> identities;
  for (CheckRecord& record : records) {
    if (!record.report) {
      ++launches;
      kernels.insert(record.launchedKernel);
      continue;
    }
    // Each process of a test suite may meet the same fault.
    if (!identities.insert(identityOf(*record.report, record.isSuppressed)).second) continue;
    if (!record.isSuppressed) {
      ++(record.report->severity == Severity::error ? errors : warnings);
      ++byKind[infoOf(record.report->kind).name];
    }
    findings.push_back(std::move(record));
  }
}

std::string Outcome::summary(const Arguments& arguments, const std::string& checks) const {
  std::string text = "weft check: ";
  if (launches == 0)
    text += fmt::format("{} launched no {}kernel on Weft, so none was checked",
                        arguments.operands[0], arguments.has(kernel) ? "such " : "");
  else
    text += fmt::format("checked {} of {} for {}", counted(launches, "launch", "launches"),
                        counted(kernels.size(), "kernel", "kernels"),
                        checks == "1" ? "all faults" : checks);
  text += fmt::format("; found {} and {}", counted(errors, "error", "errors"),
                      counted(warnings, "warning", "warnings"));
  std::vector<std::string> kinds;
  kinds.reserve(byKind.size());
  for (const auto& [name, count] : byKind) kinds.push_back(fmt::format("{} {}", count, name));
  if (!kinds.empty()) text += fmt::format(" ({})", fmt::join(kinds, ", "));
  if (const size_t suppressed = findings.size() - errors - warnings)
    text += fmt::format("; {} suppressed", suppressed);
  return text + "\n";
}

int check(const Arguments& arguments) {
  const std::string checks = chosenChecks(arguments);
  setVariable("WEFT_CHECK", checks);
  passOnOptions(arguments);
  const DriverLog records("WEFT_CHECK_RECORDS");
  const int status = runProgram(arguments);
  const Outcome outcome(readRecords(readFile(records.path())));
  fmt::print(stderr, "{}", outcome.summary(arguments, checks));
  if (arguments.has(sarif))
    writeOutput(*arguments[sarif],
                driverServices().sarifOf(outcome.findings, outcome.launches > 0));
  if (outcome.errors > 0 || (outcome.warnings > 0 && !arguments.has(allowWarnings)))
    return exitFinding;
  return status == exitSuccess && outcome.launches == 0 ? exitNothingChecked : status;
}

}  // namespace

const Subcommand checkCommand = {
    .name = "check",
    .operands = "[--] PROGRAM [ARGUMENT...]",
    .summary = "Runs a program on Weft, and reports the bugs of its kernels and its calls",
    .details =
        "The exit code is 99 if the program or a child of it had a finding, 98 if it\n"
        "succeeded without launching a kernel on Weft, and otherwise the program's.",
    .options = {only, kernel, suppress, stop, allowWarnings, log, sarif, asOption},
    .runsProgram = true,
    .run = check,
};

}  // namespace weft
