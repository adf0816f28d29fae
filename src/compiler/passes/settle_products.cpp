#include "compiler/passes/settle_products.h"

namespace weft {

using namespace llvm;

void settleProducts(Module& module, CpuLevel level) {
  for (Function& function : make_early_inc_range(module)) {
    if (function.getIntrinsicID() != Intrinsic::fmuladd) continue;
    Type* type = function.getReturnType();
    const bool isFused = hasFma(level) && !type->getScalarType()->isHalfTy();
    for (User* user : make_early_inc_range(function.users())) {
      auto& call = cast<CallInst>(*user);
      // Fast maths gives up on the same bits.
      if (call.hasAllowReassoc()) continue;
      IRBuilder<> builder(&call);
      builder.setFastMathFlags(call.getFastMathFlags());
      const SmallVector<Value*, 3> operands(call.args());
      call.replaceAllUsesWith(
          isFused ? builder.CreateIntrinsic(Intrinsic::fma, type, operands)
                  : builder.CreateFAdd(builder.CreateFMul(operands[0], operands[1]), operands[2]));
      call.eraseFromParent();
    }
  }
}

}  // namespace weft
