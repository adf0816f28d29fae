// The entry point through which the weft command uses the driver's compiler.
#include <string_view>

#include "compiler/start_llvm.h"
#include "tools/services/available_device.h"
#include "tools/services/compile.h"
#include "tools/services/profile.h"
#include "tools/services/sarif.h"
#include "tools/services/services.h"

const weft::CommandServices* weftCommandServices(const char* version) {
  using namespace weft;
  static constexpr CommandServices services = {compileFile, reportProfile, comparedPlans, sarifOf,
                                               availableDevice};
  if (std::string_view(version) != WEFT_VERSION) return nullptr;
  // The services also call LLVM directly, so its static constructors must have run.
  withLlvm([] {});
  return &services;
}
