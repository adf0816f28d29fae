// Khronos's loader finds a driver by a value of this key. The value's name is the DLL's path, and
// its data a DWORD of zero.
#include "tools/command/registration.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "tools/command/driver.h"
#include "tools/command/opencl_library.h"
#include "tools/command/quarantine.h"
#include "tools/command/system.h"
#include "tools/command/windows/error_text.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr const wchar_t* vendors = LR"(SOFTWARE\Khronos\OpenCL\Vendors)";
constexpr const char* vendorsInFull = R"(HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Vendors)";

struct Registration {
  fs::path library;
  bool isEnabled;
};

// Those of any copy of Weft.
std::vector<Registration> findRegistrations() {
  HKEY opened = nullptr;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, vendors, 0, KEY_QUERY_VALUE, &opened) != ERROR_SUCCESS)
    return {};
  const std::unique_ptr<HKEY__, decltype(&RegCloseKey)> key(opened, RegCloseKey);
  std::vector<Registration> found;
  constexpr DWORD longestName = 16'384;
  std::vector<wchar_t> name(longestName);
  for (DWORD index = 0, length = longestName;
       RegEnumValueW(opened, index, name.data(), &length, nullptr, nullptr, nullptr, nullptr) ==
       ERROR_SUCCESS;
       ++index, length = longestName) {
    const fs::path library = name.data();
    if (_wcsicmp(library.filename().c_str(), L"weft.dll") != 0) continue;
    DWORD value = 1;
    DWORD size = sizeof value;
    RegGetValueW(opened, nullptr, name.data(), RRF_RT_REG_DWORD, nullptr, &value, &size);
    found.push_back({library, value == 0});
  }
  return found;
}

// The loader reads the path in the system's code page.
bool loaderCanRead(const fs::path& library) {
  BOOL isLossy = FALSE;
  return GetACP() == CP_UTF8 || (WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, library.c_str(),
                                                     -1, nullptr, 0, nullptr, &isLossy) &&
                                 !isLossy);
}

void requireChange(LSTATUS status) {
  if (status == ERROR_SUCCESS) return;
  throw Stop(exitFailure,
             fmt::format("cannot change {}: {}{}", vendorsInFull, errorText(status),
                         status == ERROR_ACCESS_DENIED ? "; run it as an administrator" : ""));
}

void remove(const Registration& registration) {
  requireChange(RegDeleteKeyValueW(HKEY_LOCAL_MACHINE, vendors, registration.library.c_str()));
  fmt::print("Unregistered {}\n", registration.library.string());
}

int registerDriver(const Arguments&) {
  const fs::path driver = findDriver();
  if (!loaderCanRead(driver))
    throw Stop(exitFailure, fmt::format("the ICD loader cannot read the path {}, which has letters "
                                        "outside the system's code page; move the folder",
                                        driver.string()));
  const DWORD enabled = 0;
  requireChange(RegSetKeyValueW(HKEY_LOCAL_MACHINE, vendors, driver.c_str(), REG_DWORD, &enabled,
                                sizeof enabled));
  for (const Registration& other : findRegistrations())
    if (lstrcmpiW(other.library.c_str(), driver.c_str()) != 0) remove(other);
  fmt::print("Registered {}\n", driver.string());
  return exitSuccess;
}

int unregisterDriver(const Arguments&) {
  const std::vector<Registration> registrations = findRegistrations();
  if (registrations.empty()) fmt::print("Weft is not registered.\n");
  std::ranges::for_each(registrations, remove);
  return exitSuccess;
}

const Subcommand registerCommand = {
    .name = "register",
    .summary = "Lets every program see the driver",
    .details = "It takes the place of any other copy of Weft, and needs an administrator.",
    .run = registerDriver,
};

const Subcommand unregisterCommand = {
    .name = "unregister",
    .summary = "Takes every copy of the driver out of the registry",
    .details = "It needs an administrator, and removes no file.",
    .run = unregisterDriver,
};

void examine(const Registration& registration, const fs::path& driver, Diagnosis& diagnosis) {
  constexpr const char* remedy = "Run `weft register` as an administrator.";
  const std::string library = registration.library.string();
  if (!registration.isEnabled)
    return diagnosis.problem(fmt::format("The registry names {}, but turns it off", library),
                             remedy);
  try {
    inQuarantine([library] { return OpenClLibrary(library), std::string(); });
  } catch (const std::exception& error) {
    return diagnosis.problem(
        fmt::format("The registry names {}, which does not load: {}", library, error.what()),
        remedy);
  }
  if (std::error_code ignored; !fs::equivalent(registration.library, driver, ignored))
    Diagnosis::warning("The registry names another copy of Weft, " + library);
  else
    Diagnosis::fine("The registry names the driver");
}

}  // namespace

std::span<const Subcommand* const> subcommandsOfSystem() {
  static constexpr const Subcommand* own[] = {&registerCommand, &unregisterCommand};
  return own;
}

IcdLoader chooseLoaderFor(const fs::path&) { return {}; }

void examineRegistration(const fs::path& driver, const IcdLoader&, Diagnosis& diagnosis) {
  const std::vector<Registration> registrations = findRegistrations();
  if (registrations.empty())
    diagnosis.problem(
        fmt::format("No value of {} names Weft", vendorsInFull),
        "Run `weft register` as an administrator, or start programs with `weft run`.");
  for (const Registration& registration : registrations) examine(registration, driver, diagnosis);
}

}  // namespace weft
