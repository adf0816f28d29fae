// Any words as a SPIR-V module.
#include "compiler/spirv/lower_spirv.h"
#include "compiler/spirv/specialization.h"
#include "fuzz_target.h"
#include "support/error.h"

using namespace weft;
using test::insist;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    const spirv::Module module(test::textOf(data, size));
    std::string log;
    llvm::raw_string_ostream stream(log);
    llvm::LLVMContext context;
    const bool isLowered = spirv::lowerSpirv(module, {}, context, stream) != nullptr;
    insist(isLowered == log.empty(), "a module is lowered, or else the log says why not");
    const uint32_t value = 1;
    spirv::SpecializedModule(module).set(0, sizeof(value), &value);
  } catch (const Error& error) {
    insist(error.code() == CL_INVALID_VALUE || error.code() == CL_INVALID_SPEC_ID,
           "a refusal has the specification's code");
  }
  return 0;
}
