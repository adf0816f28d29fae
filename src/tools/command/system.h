// What the command needs of the operating system, and the driver does not.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/cli/command_line.h"

namespace weft {

// All but the first, and on Windows in UTF-8.
std::vector<std::string> wordsOfCommandLine(int argc, char** argv);

std::filesystem::path pathOfCommand();

// For this user alone. Throws if it cannot be made.
std::filesystem::path createTemporaryFolder();

// Why this user cannot add a file to the folder. None if they can.
std::optional<std::string> obstacleToWriting(const std::filesystem::path& folder);

// A child process inherits these. None unsets it.
void setVariable(const char* name, const std::optional<std::string>& value);
std::vector<std::string> namesOfVariables();

// Those that only this system has.
std::span<const Subcommand* const> subcommandsOfSystem();

// For messages.
struct SystemTerms {
  const char* loader;  // Its file's name.
  const char* howToGetLoader;
  const char* howToTraceLoader;
  const char* howToAvoidOthers;  // Other vendors' drivers.
  const char* noCacheFolder;
};
extern const SystemTerms systemTerms;

}  // namespace weft
