#include "compiler/instrument/mark_collectives.h"

#include "compiler/instrument/marks.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/ir/opaque_types.h"
#include "compiler/ir/reachability.h"

namespace weft {

using namespace llvm;

namespace {

// A collective promises no fence, but every driver has one there.
void markBarrier(CallInst& call, const Builtin& builtin) {
  IRBuilder<> builder(&call);
  Value* flags =
      builtin.has(Builtin::takesFenceFlags) ? call.getArgOperand(0) : builder.getInt32(UINT32_MAX);
  markCall(builder, barrierCall, builder.getTrue(), flags);
}

// The library gives back the event that it gets, which here is a number from the driver.
void markCopy(CallInst& call, StringRef name) {
  IRBuilder<> builder(&call);
  Use& event = call.getArgOperandUse(call.arg_size() - 1);
  const SmallVector<Value*> others(drop_end(call.args()));
  Value* number = markCall(
      builder, copyCall, builder.getTrue(),
      {digestOf(builder, others), reinterpret(builder, event, builder.getInt64Ty())}, name);
  event = reinterpret(builder, number, event->getType());
  builder.SetInsertPoint(call.getNextNode());
  markValue(builder, copiedMark, number);
}

void markWait(CallInst& call, StringRef name) {
  IRBuilder<> builder(&call);
  Value* count = call.getArgOperand(0);
  Instruction* any =
      SplitBlockAndInsertIfThen(builder.CreateICmpSGT(count, builder.getInt32(0)), &call, false);
  BasicBlock* before = any->getParent();
  BasicBlock* body = SplitBlock(before, any);
  BasicBlock* after = SplitBlock(body, any);
  body->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(body);
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  PHINode* index = builder.CreatePHI(count->getType(), 2);
  Type* word = builder.getInt64Ty();
  Value* event = builder.CreateLoad(word, builder.CreateGEP(word, call.getArgOperand(1), index));
  markCall(builder, waitCall, builder.getTrue(), event, name);
  Value* next = builder.CreateAdd(index, builder.getInt32(1));
  builder.CreateCondBr(builder.CreateICmpSLT(next, count), body, after);
  index->addIncoming(builder.getInt32(0), before);
  index->addIncoming(next, body);
}

// The others are defined for the work-items that are active.
bool needsWholeSubGroup(StringRef name) {
  return name.consume_front("sub_group_") &&
         (is_contained({"barrier", "all", "any", "broadcast"}, name) ||
          name.starts_with("reduce_") || name.starts_with("scan_"));
}

Value* subGroupSize(IRBuilder<>& builder) {
  return callLibrary(builder, "_Z18get_sub_group_sizev", builder.getInt32Ty(), {});
}

void markSubGroupCall(CallInst& call, StringRef name) {
  IRBuilder<> builder(&call);
  Type* count = builder.getInt32Ty();
  Value* present =
      callLibrary(builder, "_Z32sub_group_non_uniform_reduce_addj", count, builder.getInt32(1));
  Value* all = subGroupSize(builder);
  markFault(builder, Fault::partialSubGroup, builder.CreateICmpNE(present, all), {present, all},
            name);
}

// All have to name the same work-item, with an id for each dimension.
void markBroadcast(CallInst& call, StringRef name) {
  IRBuilder<> builder(&call);
  const bool isOfGroup = name.starts_with("work_group");
  Value* which = builder.getInt64(isOfGroup);
  for (unsigned dimension = 0; dimension + 1 < call.arg_size(); ++dimension) {
    Value* id = call.getArgOperand(dimension + 1);
    Value* size = isOfGroup ? callLibrary(builder, "_Z14get_local_sizej", id->getType(),
                                          builder.getInt32(dimension))
                            : subGroupSize(builder);
    markFault(builder, Fault::broadcastRange, builder.CreateICmpUGE(id, size), {id, size, which},
              name);
    if (isa<Constant>(id)) continue;
    Value* greatest = callLibrary(
        builder, isOfGroup ? "_Z21work_group_reduce_maxm" : "_Z32sub_group_non_uniform_reduce_maxj",
        id->getType(), id);
    markFault(builder, Fault::broadcastSource, builder.CreateICmpNE(id, greatest),
              {id, greatest, which}, name);
  }
}

// From outside the sub-group it gives an undefined value, which is no fault until it is used.
void markShuffle(CallInst& call, StringRef name) {
  IRBuilder<> builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  const auto wide = [&](Value* value) { return builder.CreateZExt(value, builder.getInt64Ty()); };
  Value* own = wide(callLibrary(builder, "_Z22get_sub_group_local_idv", builder.getInt32Ty(), {}));
  Value* source = wide(call.getArgOperand(1));
  if (name.ends_with("_xor")) source = builder.CreateXor(own, source);
  if (name.ends_with("_up")) source = builder.CreateSub(own, source);
  if (name.ends_with("_down")) source = builder.CreateAdd(own, source);
  Value* isOutside = builder.CreateICmpUGE(source, wide(subGroupSize(builder)));
  const SmallVector<Use*> uses(make_pointer_range(call.uses()));
  Value* result = builder.CreateSelect(isOutside, markValue(builder, unsetMark, &call), &call);
  result = markValue(builder, readMark, result, name);
  for (Use* use : uses) use->set(result);
}

// Whether each work-item's operand goes into every result. That of a scan or a shuffle need not.
bool usesAllOperands(StringRef name) {
  return name.contains("_reduce_") || name.ends_with("_all") || name.ends_with("_any");
}

}  // namespace

void markCollectives(Function& kernel, Checks checks) {
  for (Instruction* instruction : to_vector(make_pointer_range(instructions(kernel)))) {
    auto* call = dyn_cast<CallInst>(instruction);
    if (!call) continue;
    const Builtin& builtin = builtinOf(*call->getCalledFunction());
    if (!builtin.has(Builtin::collective)) continue;
    const StringRef name = sourceName(*call->getCalledFunction());
    if (checks.copies && name == "wait_group_events") markWait(*call, name);
    if (checks.copies && name.starts_with("async_") && !call->getType()->isVoidTy())
      markCopy(*call, name);
    if (checks.barriers && needsWholeSubGroup(name)) markSubGroupCall(*call, name);
    if (checks.barriers && name.ends_with("_broadcast")) markBroadcast(*call, name);
    if (checks.uninitialized && name.starts_with("sub_group_shuffle")) markShuffle(*call, name);
    if (IRBuilder<> builder(call); checks.uninitialized && usesAllOperands(name))
      markValue(builder, usedMark, call->getArgOperand(0), ("goes into " + name).str());
    if ((checks.barriers || checks.races) && builtin.has(Builtin::actsAsBarrier))
      markBarrier(*call, builtin);
  }
}

DenseSet<const Instruction*> findAsyncCopies(const Function& kernel) {
  DenseSet<const Instruction*> found;
  SmallVector<const Instruction*> pending;
  for (const Instruction& instruction : instructions(kernel))
    if (markOf(instruction) == copyCall.name) pending.push_back(&instruction);
  while (!pending.empty()) {
    const Instruction* instruction = pending.pop_back_val();
    if (markOf(*instruction) == copiedMark || !found.insert(instruction).second) continue;
    if (!instruction->isTerminator())
      pending.push_back(instruction->getNextNode());
    else
      for (const BasicBlock* next : successors(instruction)) pending.push_back(&next->front());
  }
  return found;
}

}  // namespace weft
