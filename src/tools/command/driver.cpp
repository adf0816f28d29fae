#include "tools/command/driver.h"

#include "support/error.h"
#include "tools/command/opencl_library.h"
#include "tools/command/system.h"

namespace weft {

std::filesystem::path findDriver() {
  const std::filesystem::path folder = pathOfCommand().parent_path();
  const std::filesystem::path installed = (folder / WEFT_BIN_TO_LIB).lexically_normal();
  for (const std::filesystem::path& place : {folder, installed})
    if (std::filesystem::path library = place / WEFT_LIBRARY_NAME; exists(library)) return library;
  fail(CL_INVALID_PLATFORM, "{} is in neither {} nor {}", WEFT_LIBRARY_NAME, folder.string(),
       installed.string());
}

const CommandServices& driverServices() {
  const std::filesystem::path path = findDriver();
  const CommandServices* services =
      WEFT_ENTRY(OpenClLibrary(path.string()), weftCommandServices)(WEFT_VERSION);
  require(services != nullptr, CL_INVALID_PLATFORM, "{} is not of this command's version, {}",
          path.string(), WEFT_VERSION);
  return *services;
}

}  // namespace weft
