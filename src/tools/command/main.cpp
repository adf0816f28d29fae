// The weft command. docs/command.md describes it.
#include <fmt/format.h>

#include <algorithm>

#include "support/system.h"
#include "tools/command/subcommands.h"
#include "tools/command/system.h"

namespace weft {
namespace {

std::vector<const Subcommand*> subcommands() {
  std::vector all = {&runCommand,     &checkCommand,  &profileCommand, &tuneCommand,
                     &compileCommand, &doctorCommand, &cacheCommand,   &settingsCommand};
  std::ranges::copy(subcommandsOfSystem(), std::back_inserter(all));
  return all;
}

std::string overview() {
  std::string text =
      "Usage: weft COMMAND [OPTION...]\n\nWeft is an OpenCL driver for CPUs.\n\nCommands:\n";
  for (const Subcommand* subcommand : subcommands())
    text += fmt::format("  {:{}}{}\n", subcommand->name, isWindows ? 12 : 10, subcommand->summary);
  return text + "\n`weft COMMAND --help` says more, and `weft --version` gives the version.\n";
}

int runSubcommand(const Subcommand& subcommand, std::span<const std::string> words) {
  try {
    const Arguments arguments = parseArguments(subcommand, words);
    if (!arguments.asksForHelp) return subcommand.run(arguments);
    fmt::print("{}", helpFor(subcommand));
    return exitSuccess;
  } catch (const Stop& stop) {
    fmt::print(stderr, "weft {}: {}\n", subcommand.name, stop.what());
    if (stop.code == exitBadUsage) fmt::print(stderr, "Try `weft {} --help`.\n", subcommand.name);
    return stop.code;
  } catch (const std::exception& error) {
    fmt::print(stderr, "weft {}: {}\n", subcommand.name, error.what());
    return subcommand.runsProgram ? exitCannotPrepare : exitFailure;
  }
}

const Subcommand* subcommandNamed(std::string_view name) {
  for (const Subcommand* subcommand : subcommands())
    if (subcommand->name == name) return subcommand;
  return nullptr;
}

int dispatch(std::span<const std::string> words) {
  if (words.empty()) {
    fmt::print(stderr, "{}", overview());
    return exitBadUsage;
  }
  const std::string& first = words.front();
  if (const Subcommand* subcommand = subcommandNamed(first))
    return runSubcommand(*subcommand, words.subspan(1));
  if (first == "--help" || first == "-h" || first == "help") {
    const Subcommand* topic = subcommandNamed(words.back());
    fmt::print("{}", topic ? helpFor(*topic) : overview());
  } else if (first == "--version") {
    fmt::print("weft {}\n", WEFT_VERSION);
  } else {
    fmt::print(stderr, "weft: there is no command '{}'\nTry `weft --help`.\n", first);
    return exitBadUsage;
  }
  return exitSuccess;
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  const int status = weft::dispatch(weft::wordsOfCommandLine(argc, argv));
  if (std::fflush(stdout) == 0 || status != weft::exitSuccess) return status;
  std::perror("weft: cannot write to stdout");
  return weft::exitFailure;
}
