#include "tools/command/registration.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include "tools/command/opencl_library.h"
#include "tools/command/quarantine.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

struct Registration {
  std::string origin;  // An .icd file or a variable.
  std::string library;
};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

Registration readIcdFile(const fs::path& path) {
  Registration registration{path};
  std::getline(std::ifstream(path), registration.library);
  return registration;
}

std::string vendorsFolder(const IcdLoader& loader) {
  const std::string folder = variable("OPENCL_VENDOR_PATH");
  return folder.empty() ? loader.vendors.string() : folder;
}

// With ocl-icd, OCL_ICD_VENDORS may name a folder, an .icd file or a library.
std::vector<Registration> findRegistrations(const IcdLoader& loader) {
  std::vector<Registration> found;
  const fs::path chosen = variable("OCL_ICD_VENDORS");
  std::error_code ignored;
  if (chosen.empty() || is_directory(chosen, ignored)) {
    for (const auto& file :
         fs::directory_iterator(chosen.empty() ? fs::path(vendorsFolder(loader)) : chosen, ignored))
      if (file.path().extension() == ".icd") found.push_back(readIcdFile(file));
  } else if (chosen.extension() == ".icd") {
    found.push_back(
        readIcdFile(chosen.has_parent_path() ? chosen : vendorsFolder(loader) / chosen));
  } else if (chosen.filename().string().find(".so") != std::string::npos) {
    found.push_back({"OCL_ICD_VENDORS", chosen});
  }
  std::istringstream libraries(variable("OCL_ICD_FILENAMES"));
  for (std::string library; std::getline(libraries, library, ':');)
    found.push_back({"OCL_ICD_FILENAMES", library});
  for (Registration& registration : found)
    registration.library = loader.resolve(registration.library);
  return found;
}

bool isOfWeft(const Registration& registration) {
  return fs::path(registration.library).filename().string().starts_with("libweft") ||
         fs::path(registration.origin).filename() == "weft.icd";
}

void examine(const Registration& registration, const fs::path& driver, Diagnosis& diagnosis) {
  const std::string& origin = registration.origin;
  const std::string& library = registration.library;
  const std::string remedy = fmt::format("Make it name {}, and nothing else.", driver.string());
  if (library.empty())
    return diagnosis.problem(fmt::format("{} is empty or cannot be read", origin), remedy);
  if (std::isspace(static_cast<unsigned char>(library.back())))
    return diagnosis.problem(
        fmt::format("{} has a space or a carriage return after the library's name", origin),
        remedy);
  try {
    inQuarantine([&] { return OpenClLibrary(library), std::string(); });
  } catch (const std::exception& error) {
    return diagnosis.problem(
        fmt::format("{} names {}, which does not load: {}", origin, library, error.what()), remedy);
  }
  std::error_code ignored;
  if (fs::path(library).has_parent_path() && !fs::equivalent(library, driver, ignored))
    Diagnosis::warning(fmt::format("{} names another copy of Weft, {}", origin, library));
  else
    Diagnosis::fine(fmt::format("{} names the driver", origin));
}

void reportUnregistered(const fs::path& driver, const std::string& vendors, Diagnosis& diagnosis) {
  for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"})
    if (const std::string value = variable(name); !value.empty())
      return diagnosis.problem(fmt::format("{}={} takes the place of {}, and does not lead to Weft",
                                           name, value, vendors),
                               "Unset it, or start programs with `weft run`.");
  diagnosis.problem(
      fmt::format("No .icd file in {} names Weft", vendors),
      fmt::format("Start programs with `weft run`, or write the line {} to {}/weft.icd.",
                  driver.string(), vendors));
}

}  // namespace

void examineRegistration(const fs::path& driver, const IcdLoader& loader, Diagnosis& diagnosis) {
  std::vector<Registration> registrations = findRegistrations(loader);
  std::erase_if(registrations, std::not_fn(isOfWeft));
  if (registrations.empty()) reportUnregistered(driver, loader.vendors, diagnosis);
  for (const Registration& registration : registrations) examine(registration, driver, diagnosis);
  if (const std::string index = variable("OCL_ICD_DEFAULT_PLATFORM"); !index.empty())
    Diagnosis::warning(fmt::format(
        "OCL_ICD_DEFAULT_PLATFORM={} chooses the platform of programs that name none", index));
}

}  // namespace weft
