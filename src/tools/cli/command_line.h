// Subcommands and their options, from which both the parser and the help text follow.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace weft {

// Those from 125 up are as with env and the shell, and few programs use 98 or 99 for themselves.
enum ExitCode : int {
  exitSuccess = 0,
  exitFailure = 1,
  exitBadUsage = 2,
  exitNothingChecked = 98,
  exitFinding = 99,
  exitCannotPrepare = 125,
  exitCannotRun = 126,
  exitNotFound = 127,
  exitBySignal = 128,
};

// Ends the command with a sentence.
struct Stop : std::runtime_error {
  Stop(ExitCode code, const std::string& cause) : std::runtime_error(cause), code(code) {}

  ExitCode code;
};

struct Option {
  std::string_view name;       // With its dashes.
  std::string_view valueName;  // Empty for a flag.
  std::string_view help;
};

struct Arguments {
  bool has(const Option& option) const { return values.contains(option.name); }
  std::optional<std::string> operator[](const Option& option) const;

  std::map<std::string_view, std::string> values;
  std::vector<std::string> operands;
  bool asksForHelp = false;
};

struct Subcommand {
  std::string_view name;
  std::string_view operands;  // As the help shows them.
  std::string_view summary;
  std::string_view details;
  std::vector<Option> options;
  size_t mostOperands = 0;
  // All words from the first operand on belong to a program that is to be run.
  bool runsProgram = false;
  int (*run)(const Arguments&);
};

// Stops with exitBadUsage.
Arguments parseArguments(const Subcommand& subcommand, std::span<const std::string> words);

std::string helpFor(const Subcommand& subcommand);

}  // namespace weft
