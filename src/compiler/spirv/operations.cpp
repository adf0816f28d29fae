#include "compiler/spirv/operations.h"

namespace weft::spirv {

llvm::Value* lowerOperation(const Operation& operation) {
  for (const auto family : {lowerMemoryAccess, lowerArithmetic, lowerConversion, lowerComposite,
                            lowerExtendedInstruction, lowerSynchronization, lowerGroupOperation,
                            lowerImageOperation, lowerPipeOperation, lowerEnqueueOperation}) {
    llvm::Value* result = family(operation);
    if (!result) continue;
    if (operation.type && result->getType() != operation.resultType())
      reject("its operands do not give a result of its type");
    return result;
  }
  reject("the device does not have this instruction");
}

}  // namespace weft::spirv
