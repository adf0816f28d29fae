#include "tools/cli/command_line.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

using Word = std::span<const std::string>::iterator;

// Moves `word` on if the option's value is a word of its own.
void readOption(const Subcommand& subcommand, Word& word, Word end, Arguments& arguments) {
  const size_t equals = word->find('=');
  const std::string name = word->substr(0, equals);
  const auto option = std::ranges::find(subcommand.options, name, &Option::name);
  if (option == subcommand.options.end())
    throw Stop(exitBadUsage, fmt::format("there is no option {}", name));
  const bool isFlag = option->valueName.empty();
  std::string& value = arguments.values[option->name];
  if (equals != std::string::npos) {
    if (isFlag) throw Stop(exitBadUsage, fmt::format("{} takes no value", name));
    value = word->substr(equals + 1);
  } else if (!isFlag) {
    if (++word == end) throw Stop(exitBadUsage, fmt::format("{} needs a value", name));
    value = *word;
  }
}

}  // namespace

std::optional<std::string> Arguments::operator[](const Option& option) const {
  return has(option) ? std::optional(values.at(option.name)) : std::nullopt;
}

Arguments parseArguments(const Subcommand& subcommand, std::span<const std::string> words) {
  Arguments arguments;
  bool takesOptions = true;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!takesOptions || !word->starts_with('-')) {
      arguments.operands.push_back(*word);
      if (subcommand.runsProgram) takesOptions = false;
    } else if (*word == "--") {
      takesOptions = false;
    } else if (*word == "--help" || *word == "-h") {
      return {.asksForHelp = true};
    } else {
      readOption(subcommand, word, words.end(), arguments);
    }
  }
  if (!subcommand.runsProgram && arguments.operands.size() > subcommand.mostOperands)
    throw Stop(exitBadUsage, fmt::format("'{}' is one word too many",
                                         arguments.operands[subcommand.mostOperands]));
  return arguments;
}

std::string helpFor(const Subcommand& subcommand) {
  std::string text = fmt::format("Usage: weft {}", subcommand.name);
  if (!subcommand.options.empty()) text += " [OPTION...]";
  if (!subcommand.operands.empty()) text += fmt::format(" {}", subcommand.operands);
  text += fmt::format("\n\n{}.\n{}\n", subcommand.summary, subcommand.details);
  if (!subcommand.options.empty()) text += "\nOptions:\n";
  for (const Option& option : subcommand.options)
    text += fmt::format("  {:21}{}\n", fmt::format("{} {}", option.name, option.valueName),
                        option.help);
  return text;
}

}  // namespace weft
