#include <fmt/format.h>

#include <algorithm>

#include "compiler/cache/cache_folder.h"
#include "os/private_file.h"
#include "support/settings.h"
#include "support/system.h"
#include "tools/command/driver.h"
#include "tools/command/opencl_library.h"
#include "tools/command/quarantine.h"
#include "tools/command/registration.h"
#include "tools/command/subcommands.h"
#include "tools/command/system.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

void examineSettings(Diagnosis& diagnosis) {
  for (const std::string& name : namesOfVariables()) {
    if (name.starts_with("WEFT_") && !std::ranges::count(allSettings(), name, &Setting::name))
      Diagnosis::warning(fmt::format("{} is no setting; `weft settings` lists them", name));
  }
  for (const Setting& setting : allSettings()) {
    const std::string value = environmentVariable(setting.name).value_or("");
    if (value.empty()) continue;
    Settings unused;
    if (const std::optional<std::string> complaint = setting.apply(value, unused)) {
      diagnosis.problem(*complaint, "Correct it, or unset it.");
      setVariable(setting.name, std::nullopt);  // Each later step would complain again.
    } else {
      Diagnosis::fine(fmt::format("{}={}", setting.name, value));
    }
  }
}

void examineProcessor(Diagnosis& diagnosis) {
  if (settings().cpuCap == CpuLevel::belowBaseline)
    diagnosis.problem("WEFT_CPU is below the baseline, so the device is not available",
                      "Unset it.");
  else if (cpuLevel() == CpuLevel::belowBaseline)
    diagnosis.problem("The processor lacks SSE4.2 or another part of x86-64-v2",
                      "In a virtual machine, choose a newer model of processor, or the host's.");
  else
    Diagnosis::fine(fmt::format("Kernels are compiled for {}", nameOf(cpuLevel())));
}

// Returns the loader that is to find it.
IcdLoader examineDriver(Diagnosis& diagnosis) {
  fs::path driver;
  try {
    driver = findDriver();
    inQuarantine([&] {
      const CommandServices& services = driverServices();
      if (cpuLevel() != CpuLevel::belowBaseline) services.availableDevice();
      return std::string();
    });
  } catch (const std::exception& error) {
    diagnosis.problem(fmt::format("The driver does not load: {}", error.what()),
                      "Install Weft again, with the libraries that it needs.");
    return {};
  }
  Diagnosis::fine(fmt::format("The driver loads: {}", driver.string()));
  const IcdLoader loader = chooseLoaderFor(driver);
  if (loader.library.has_parent_path())
    Diagnosis::fine("This environment has its own ICD loader: " + loader.library.string());
  examineRegistration(driver, loader, diagnosis);
  return loader;
}

// Each name stands in quotes.
std::string platformNames(const OpenClLibrary& loader) {
  std::array<cl_platform_id, 64> platforms{};
  WEFT_ENTRY(loader, clGetPlatformIDs)(platforms.size(), platforms.data(), nullptr);
  std::vector<std::string> names;
  for (cl_platform_id platform : platforms) {
    if (!platform) break;
    char name[256] = {};
    const auto getInfo = WEFT_ENTRY(loader, clGetPlatformInfo);
    getInfo(platform, CL_PLATFORM_NAME, sizeof(name) - 1, name, nullptr);
    names.push_back(fmt::format("\"{}\"", name));
  }
  return names.empty() ? "no platform" : fmt::format("{}", fmt::join(names, ", "));
}

void examineLoader(const fs::path& library, Diagnosis& diagnosis) {
  std::optional<OpenClLibrary> loader;
  try {
    loader.emplace(library.string());
    const std::string names = inQuarantine([&] { return platformNames(*loader); });
    const std::string fact = "The ICD loader lists " + names;
    if (names.find("\"Weft\"") != std::string::npos)
      Diagnosis::fine(fact);
    else if (diagnosis.hasProblem())
      Diagnosis::warning(fact);
    else
      diagnosis.problem(
          fact, fmt::format("It may not read that registration. {}", systemTerms.howToTraceLoader));
  } catch (const std::exception& error) {
    if (loader)
      diagnosis.problem(
          fmt::format("The ICD loader fails to list platforms: {}", error.what()),
          fmt::format("Another vendor's driver may be at fault. {}", systemTerms.howToAvoidOthers));
    else
      diagnosis.problem(fmt::format("There is no ICD loader: {}", error.what()),
                        systemTerms.howToGetLoader);
  }
}

std::optional<std::string> troubleWithCache(const fs::path& folder) {
  fs::path nearest = folder;
  std::error_code ignored;
  while (!exists(nearest, ignored) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (!is_directory(nearest, ignored)) return fmt::format("{} is not a folder", nearest.string());
  if (const std::optional<std::string> obstacle = obstacleToWriting(nearest))
    return fmt::format("{} cannot be written: {}", nearest.string(), *obstacle);
  if (nearest == folder && !PrivateFolder(folder.string(), Links::follow))
    return fmt::format("{} belongs to another user, or others can write to it", folder.string());
  if (fs::space(nearest).available == 0) return fmt::format("{} is full", nearest.string());
  return std::nullopt;
}

void examineCache() {
  const std::optional<std::string> folder = userCacheFolder();
  if (settings().cacheBytes == 0) return Diagnosis::fine("The cache is turned off");
  if (const auto trouble = folder ? troubleWithCache(*folder) : systemTerms.noCacheFolder)
    Diagnosis::warning("Every run compiles anew, as the cache is unusable: " + *trouble);
  else
    Diagnosis::fine("The cache is in " + *folder);
}

int doctor(const Arguments&) {
  Diagnosis diagnosis;
  examineSettings(diagnosis);
  examineProcessor(diagnosis);
  const IcdLoader loader = examineDriver(diagnosis);
  examineLoader(loader.library, diagnosis);
  examineCache();
  return diagnosis.hasProblem() ? exitFailure : exitSuccess;
}

}  // namespace

const Subcommand doctorCommand = {
    .name = "doctor",
    .summary = "Says why a program would not see the driver",
    .details = "Run it in the program's environment. The exit code is 1 if it finds a problem.",
    .run = doctor,
};

}  // namespace weft
