// The ICD loader that programs use where Weft is installed.
#pragma once

#include <filesystem>

#include "tools/command/system.h"

namespace weft {

// By default, the system's.
struct IcdLoader {
  std::filesystem::path library = systemTerms.loader;
  // Where it finds .icd files when no variable is set. Windows has the registry instead.
  std::filesystem::path vendors = "/etc/OpenCL/vendors";

  // The file that the loader opens for the line of an .icd file.
  std::string resolve(const std::string& line) const;
};

// That of the driver's conda environment, or of a pyopencl wheel beside it, or else the system's.
// It sets the variable through which pyopencl tells its loader where to look.
IcdLoader chooseLoaderFor(const std::filesystem::path& driver);

}  // namespace weft
