#include "compiler/builtins/widen_body.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/ir/primitives.h"
#include "compiler/versions/llvm.h"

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
  return isa<IntrinsicInst>(call) && takesScalarAt(call.getIntrinsicID(), operand.getOperandNo());
}

bool canWidenCall(const CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (!callee) return false;
  if (!callee->isDeclaration())
    return all_of(call.args(), isNumberOrParameter) && canWidenBody(*callee);
  if (!callsPrimitive(call, Primitive::anyElementWise) &&
      !isTriviallyVectorizable(call.getIntrinsicID()))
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
  return isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, ReturnInst,
             PHINode>(instruction) &&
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

// A block that is entered from one place, and goes on to where the other way from there leads.
const BasicBlock* detourAfter(const BasicBlock& block) {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch || !branch->isConditional()) return nullptr;
  for (unsigned side = 0; side < 2; ++side) {
    const BasicBlock* detour = branch->getSuccessor(side);
    const BasicBlock* join = branch->getSuccessor(1 - side);
    if (detour->getSinglePredecessor() && detour->getSingleSuccessor() == join &&
        join->hasNPredecessors(2))
      return detour;
  }
  return nullptr;
}

// Every element goes through a detour if any does.
bool canWidenInDetour(const Instruction& instruction) {
  return canWiden(instruction) && !instruction.mayWriteToMemory() && !instruction.isIntDivRem();
}

class BodyWidener {
 public:
  BodyWidener(IRBuilder<>& builder, unsigned width) : builder_(builder), width_(width) {}

  Value* run(const Function& function, ArrayRef<Value*> arguments) {
    for (const Argument& parameter : function.args())
      widened_[&parameter] = arguments[parameter.getArgNo()];
    const BasicBlock* block = &function.front();
    emit(*block);
    while (const BasicBlock* detour = detourAfter(*block)) {
      emitDetour(*block, *detour);
      block = detour->getSingleSuccessor();
      emit(*block);
    }
    Value* result = cast<ReturnInst>(block->back()).getReturnValue();
    return result ? wide(result) : nullptr;
  }

 private:
  Value* wide(Value* value) {
    return isa<Constant>(value) ? builder_.CreateVectorSplat(width_, value) : widened_.at(value);
  }

  void emit(const BasicBlock& block) {
    for (const Instruction& instruction : drop_end(block))
      if (!isa<PHINode>(instruction)) widened_.try_emplace(&instruction, widen(instruction));
  }

  Value* widen(const Instruction& instruction) {
    if (const auto* call = dyn_cast<CallInst>(&instruction)) {
      SmallVector<Value*> operands;
      for (const Use& operand : call->args())
        operands.push_back(staysScalar(*call, operand) ? operand.get() : wide(operand));
      return widenCall(builder_, *call, operands, width_);
    }
    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) operand = wide(operand);
    if (isNumber(copy)) copy->mutateType(FixedVectorType::get(copy->getType(), width_));
    copy->dropUnknownNonDebugMetadata();
    return builder_.Insert(copy);
  }

  void emitDetour(const BasicBlock& from, const BasicBlock& detour) {
    const auto& branch = cast<BranchInst>(from.back());
    const bool isFirst = branch.getSuccessor(0) == &detour;
    Value* condition = wide(branch.getCondition());
    // An element that the program never set must not decide a branch.
    Value* skips = builder_.CreateFreeze(isFirst ? builder_.CreateNot(condition) : condition);

    BasicBlock* start = builder_.GetInsertBlock();
    auto* body = BasicBlock::Create(start->getContext(), "detour", start->getParent());
    auto* join = BasicBlock::Create(start->getContext(), "rejoin", start->getParent());
    builder_.CreateCondBr(callAllLanes(builder_, skips), join, body,
                          MDBuilder(start->getContext()).createLikelyBranchWeights());
    builder_.SetInsertPoint(body);
    emit(detour);
    for (const PHINode& phi : detour.getSingleSuccessor()->phis()) {
      Value* usual = wide(phi.getIncomingValueForBlock(&from));
      Value* other = wide(phi.getIncomingValueForBlock(&detour));
      PHINode* merged = PHINode::Create(usual->getType(), 2, "", join);
      merged->addIncoming(usual, start);
      merged->addIncoming(builder_.CreateSelect(skips, usual, other), builder_.GetInsertBlock());
      widened_[&phi] = merged;
    }
    builder_.CreateBr(join);
    builder_.SetInsertPoint(join);
  }

  IRBuilder<>& builder_;
  unsigned width_;
  DenseMap<const Value*, Value*> widened_;
};

}  // namespace

bool canWidenBody(const Function& function) {
  if (function.hasFnAttribute(Attribute::NoInline)) return false;
  const BasicBlock* block = &function.front();
  while (const BasicBlock* detour = detourAfter(*block)) {
    if (!all_of(drop_end(*block), canWiden) || !all_of(drop_end(*detour), canWidenInDetour))
      return false;
    block = detour->getSingleSuccessor();
  }
  return all_of(*block, canWiden);
}

Value* widenBody(IRBuilder<>& builder, const Function& function, ArrayRef<Value*> arguments,
                 unsigned width) {
  return BodyWidener(builder, width).run(function, arguments);
}

}  // namespace weft
