// The weft command. docs/command.md describes it.
#include <fmt/format.h>

#include <algorithm>

#include "tools/command/subcommands.h"

namespace weft {
namespace {

constexpr const Subcommand* subcommands[] = {&runCommand,   &checkCommand,   &profileCommand,
                                             &tuneCommand,  &compileCommand, &doctorCommand,
                                             &cacheCommand, &settingsCommand};

std::string overview() {
  std::string text =
      "Usage: weft COMMAND [OPTION...]\n\nWeft is an OpenCL driver for CPUs.\n\nCommands:\n";
  for (const Subcommand* subcommand : subcommands)
    text += fmt::format("  {:10}{}\n", subcommand->name, subcommand->summary);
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
  const auto* found = std::ranges::find(subcommands, name, &Subcommand::name);
  return found != std::end(subcommands) ? *found : nullptr;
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
  const int status = weft::dispatch(std::vector<std::string>(argv + 1, argv + argc));
  if (std::fflush(stdout) == 0 || status != weft::exitSuccess) return status;
  std::perror("weft: cannot write to stdout");
  return weft::exitFailure;
}
