#include "compiler/pipeline/compilation.h"

#include <llvm/Bitcode/BitcodeReader.h>

#include "compiler/ir/item_parameters.h"
#include "support/error.h"

namespace weft {

llvm::Function& Compilation::function() const { return *module.getFunction(kernelName); }

std::unique_ptr<llvm::Module> openProgram(const PortableProgram& program,
                                          llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule({program.bitcode, "program"}, context);
  if (!module)
    fail(CL_OUT_OF_RESOURCES, "the program cannot be read: {}", toString(module.takeError()));
  return std::move(*module);
}

}  // namespace weft
