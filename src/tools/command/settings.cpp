#include "support/settings.h"

#include <fmt/format.h>

#include "support/system.h"
#include "tools/command/subcommands.h"

namespace weft {
namespace {

int listSettings(const Arguments&) {
  for (const Setting& setting : allSettings()) {
    const std::optional<std::string> value = environmentVariable(setting.name);
    fmt::print("{}{}\n    {}\n    It takes {}.\n", setting.name,
               value ? fmt::format("={}", *value) : "", setting.effect, setting.accepted);
  }
  return exitSuccess;
}

}  // namespace

const Subcommand settingsCommand = {
    .name = "settings",
    .summary = "Lists the environment variables that Weft reads",
    .details = "Those that are set are shown with their values.",
    .run = listSettings,
};

}  // namespace weft
