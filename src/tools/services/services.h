// The parts of the weft command that need LLVM. They are linked into the driver, so that the
// command carries no second copy of it. This is no interface for applications.
#pragma once

#include <CL/cl.h>

#include "runtime/reports/check_record.h"
#include "tools/cli/command_line.h"

namespace weft {

// Each is the function of its name in this folder.
struct CommandServices {
  int (*compileFile)(const Arguments&);
  void (*reportProfile)(const std::string& log, const Arguments&);
  std::string (*comparedPlans)(const std::string& log);
  std::string (*sarifOf)(std::span<const CheckRecord> findings, bool hasCheckedAnything);
  cl_device_id (*availableDevice)();
};

}  // namespace weft

// The driver exports this. C++ types pass through the table, so it gives null unless `version` is
// the driver's own WEFT_VERSION.
extern "C" const weft::CommandServices* weftCommandServices(const char* version);
