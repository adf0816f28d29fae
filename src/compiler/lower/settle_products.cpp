#include "compiler/lower/settle_products.h"

#include "compiler/ir/rewriting.h"

namespace weft {

using namespace llvm;

void settleProducts(Module& module, CpuLevel level) {
  for (Function& function : make_early_inc_range(module)) {
    if (function.getIntrinsicID() != Intrinsic::fmuladd) continue;
    Type* type = function.getReturnType();
    const bool isFused = hasFma(level) && !type->getScalarType()->isHalfTy();
    replaceCalls(function, [&](IRBuilder<>& builder, CallInst& call) -> Value* {
      // Fast maths gives up on the same bits.
      if (call.hasAllowReassoc()) return nullptr;
      builder.setFastMathFlags(call.getFastMathFlags());
      const SmallVector<Value*, 3> operands(call.args());
      return isFused
                 ? builder.CreateIntrinsic(Intrinsic::fma, type, operands)
                 : builder.CreateFAdd(builder.CreateFMul(operands[0], operands[1]), operands[2]);
    });
  }
}

}  // namespace weft
