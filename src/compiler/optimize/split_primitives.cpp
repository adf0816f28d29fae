#include "compiler/optimize/split_primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

Value* splitElementWise(IRBuilder<>& builder, CallInst& call, unsigned count) {
  Function& scalar = elementWiseAt(*call.getCalledFunction(), 1);
  Value* result = PoisonValue::get(call.getType());
  for (unsigned i = 0; i < count; ++i) {
    SmallVector<Value*> operands;
    for (Value* operand : call.args()) operands.push_back(builder.CreateExtractElement(operand, i));
    CallInst* part = builder.CreateCall(&scalar, operands);
    part->setCallingConv(scalar.getCallingConv());
    result = builder.CreateInsertElement(result, part, i);
  }
  return result;
}

Value* splitAllLanes(IRBuilder<>& builder, CallInst& call, unsigned count) {
  SmallVector<Value*> parts;
  for (unsigned i = 0; i < count; ++i)
    parts.push_back(builder.CreateExtractElement(call.getArgOperand(0), i));
  return callAllLanes(builder, builder.CreateAnd(parts));
}

}  // namespace

void splitPrimitives(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      const bool isElementWise = callsPrimitive(instruction, Primitive::anyElementWise);
      if (!isElementWise && !callsPrimitive(instruction, Primitive::allLanes)) continue;
      auto& call = cast<CallInst>(instruction);
      const auto* vector = dyn_cast<FixedVectorType>(call.getArgOperand(0)->getType());
      if (!vector) continue;
      IRBuilder<> builder(&call);
      const auto split = isElementWise ? splitElementWise : splitAllLanes;
      call.replaceAllUsesWith(split(builder, call, vector->getNumElements()));
      call.eraseFromParent();
    }
}

}  // namespace weft
