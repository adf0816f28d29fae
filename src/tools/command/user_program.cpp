#include "tools/command/user_program.h"

#include <fmt/format.h>

#include "support/settings.h"
#include "support/system.h"
#include "tools/command/child_process.h"
#include "tools/command/driver.h"
#include "tools/command/system.h"

namespace weft {
namespace {

// The driver would ignore a mistyped one.
void setDeviceType(const std::string& type) {
  const Setting& setting = settingNamed("WEFT_DEVICE_TYPE");
  if (Settings unused; setting.apply(type, unused))
    throw Stop(exitBadUsage,
               fmt::format("{} takes {}, not '{}'", asOption.name, setting.accepted, type));
  setVariable(setting.name, type);
}

// Sets up the environment, and returns the program's words.
const std::vector<std::string>& prepare(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands;
  if (words.empty()) throw Stop(exitBadUsage, "no program is given");
  if (const std::optional<std::string> type = arguments[asOption]) setDeviceType(*type);
  if (!environmentVariable("WEFT_LOG")) setVariable("WEFT_LOG", "hints");
  const std::string driver = findDriver().string();
  // ocl-icd takes a library in the first. Khronos's loader finds no folder there, and takes the
  // second. So neither lists another platform, and no .icd file is needed. On Windows, the
  // loader lists those of the registry after it.
  setVariable("OCL_ICD_VENDORS", driver);
  setVariable("OCL_ICD_FILENAMES", driver);
  setVariable("OCL_ICD_DEFAULT_PLATFORM", std::nullopt);
  return words;
}

}  // namespace

void becomeProgram(const Arguments& arguments) { becomeProcess(prepare(arguments)); }

int runProgram(const Arguments& arguments) { return runProcess(prepare(arguments)); }

}  // namespace weft
