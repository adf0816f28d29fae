#include "compiler/spirv/check_module.h"

#include "compiler/spirv/lower_spirv.h"
#include "compiler/start_llvm.h"
#include "support/error.h"

namespace weft::spirv {

void checkModule(const Module& module) {
  const std::string violation = module.firstViolation();
  if (violation.empty()) return;
  std::string log;
  withLlvm([&] {
    llvm::LLVMContext context;
    llvm::raw_string_ostream stream(log);
    lowerSpirv(module, {}, context, stream);
  });
  require(log.empty(), CL_INVALID_VALUE, "il cannot be used: {}; the validator says: {}",
          log.substr(0, log.find('\n')), violation);
}

}  // namespace weft::spirv
