#include "compiler/builtins/widen_body.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/primitives.h"

namespace weft {

using namespace llvm;

namespace {

bool isNumber(const Value* value) {
  return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
}

bool isNumberOrParameter(const Value* value) {
  return isNumber(value) || (isa<Argument>(value) && value->getType()->isPointerTy());
}

// Whether `operand` of an intrinsic is the same scalar at every width, as the flag of llvm.abs is.
bool staysScalar(const CallInst& call, const Use& operand) {
  return isa<IntrinsicInst>(call) &&
         isVectorIntrinsicWithScalarOpAtArg(call.getIntrinsicID(), operand.getOperandNo(), nullptr);
}

bool canWidenCall(const CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (!callee) return false;
  if (!callee->isDeclaration())
    return all_of(call.args(), isNumberOrParameter) && canWidenBody(*callee);
  if (!callsPrimitive(call, elementWisePrefix) && !isTriviallyVectorizable(call.getIntrinsicID()))
    return false;
  return all_of(call.args(), [&](const Use& operand) {
    return isNumber(operand) && (isa<Constant>(operand) || !staysScalar(call, operand));
  });
}

bool canWiden(const Instruction& instruction) {
  if (!instruction.getType()->isVoidTy() && !isNumber(&instruction)) return false;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return canWidenCall(*call);
  if (const auto* store = dyn_cast<StoreInst>(&instruction))
    return store->isSimple() && isNumber(store->getValueOperand()) &&
           isa<Argument>(store->getPointerOperand());
  return isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, ReturnInst>(
             instruction) &&
         all_of(instruction.operands(), isNumber);
}

Value* widenCall(IRBuilder<>& builder, const CallInst& call, ArrayRef<Value*> arguments,
                 unsigned width) {
  Function& callee = *call.getCalledFunction();
  if (!callee.isDeclaration()) return widenBody(builder, callee, arguments, width);
  CallInst* wide = callee.isIntrinsic()
                       ? builder.CreateIntrinsic(FixedVectorType::get(call.getType(), width),
                                                 callee.getIntrinsicID(), arguments)
                       : builder.CreateCall(&elementWiseAt(callee, width), arguments);
  wide->copyIRFlags(&call);
  return wide;
}

}  // namespace

bool canWidenBody(const Function& function) {
  return function.size() == 1 && !function.hasFnAttribute(Attribute::NoInline) &&
         all_of(function.front(), canWiden);
}

Value* widenBody(IRBuilder<>& builder, const Function& function, ArrayRef<Value*> arguments,
                 unsigned width) {
  DenseMap<const Value*, Value*> widened;
  for (const Argument& parameter : function.args())
    widened[&parameter] = arguments[parameter.getArgNo()];
  const auto wide = [&](Value* value) {
    return isa<Constant>(value) ? builder.CreateVectorSplat(width, value) : widened.at(value);
  };

  for (const Instruction& instruction : drop_end(function.front())) {
    if (const auto* call = dyn_cast<CallInst>(&instruction)) {
      SmallVector<Value*> operands;
      for (const Use& operand : call->args())
        operands.push_back(staysScalar(*call, operand) ? operand.get() : wide(operand));
      widened[call] = widenCall(builder, *call, operands, width);
      continue;
    }
    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) operand = wide(operand);
    if (isNumber(copy)) copy->mutateType(FixedVectorType::get(copy->getType(), width));
    copy->dropUnknownNonDebugMetadata();
    widened[&instruction] = builder.Insert(copy);
  }
  Value* result = cast<ReturnInst>(function.front().back()).getReturnValue();
  return result ? wide(result) : nullptr;
}

}  // namespace weft
