#include "compiler/passes/place_local.h"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/primitives.h"

namespace weft {

using namespace llvm;

namespace {

void replaceCalls(Module& module, StringRef name,
                  function_ref<Value*(IRBuilder<>&, CallInst&)> answer) {
  Function* function = module.getFunction(name);
  if (!function) return;
  for (User* user : make_early_inc_range(function->users())) {
    auto* call = cast<CallInst>(user);
    IRBuilder<> builder(call);
    call->replaceAllUsesWith(answer(builder, *call));
    call->eraseFromParent();
  }
  function->eraseFromParent();
}

void place(GlobalVariable& variable, ScratchLayout& scratch) {
  const DataLayout& layout = variable.getDataLayout();
  const uint64_t offset = scratch.reserve(layout.getTypeAllocSize(variable.getValueType()),
                                          layout.getPreferredAlign(&variable));
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function*, Value*> addresses;
  for (Use& use : make_early_inc_range(variable.uses())) {
    Function* function = cast<Instruction>(use.getUser())->getFunction();
    IRBuilder<> builder(&function->getEntryBlock().front());
    Value*& address = addresses[function];
    if (!address) address = scratchAddress(builder, offset, localSpace);
    use.set(address);
  }
  variable.eraseFromParent();
}

}  // namespace

void placeLocal(Module& module, ScratchLayout& scratch) {
  for (GlobalVariable& variable : make_early_inc_range(module.globals()))
    if (variable.getAddressSpace() == localSpace) place(variable, scratch);
}

void lowerSpaceTests(Module& module, uint64_t privateBegin, uint64_t privateEnd) {
  const auto offsetOf = [](IRBuilder<>& builder, Value* pointer) {
    Value* scratch = itemParameter(*builder.GetInsertBlock()->getParent(), scratchParameter);
    Value* start = builder.CreatePtrToInt(scratch, builder.getInt64Ty());
    return builder.CreateSub(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), start);
  };
  const auto isPrivate = [&](IRBuilder<>& builder, CallInst& call) {
    Value* offset = offsetOf(builder, call.getArgOperand(0));
    return builder.CreateICmpULT(builder.CreateSub(offset, builder.getInt64(privateBegin)),
                                 builder.getInt64(privateEnd - privateBegin));
  };
  replaceCalls(module, isPrivateName, isPrivate);
  replaceCalls(module, isLocalName, [&](IRBuilder<>& builder, CallInst& call) {
    Value* size = offsetOf(builder, itemParameter(*call.getFunction(), scratchEndParameter));
    Value* isInScratch = builder.CreateICmpULT(offsetOf(builder, call.getArgOperand(0)), size);
    return builder.CreateAnd(isInScratch, builder.CreateNot(isPrivate(builder, call)));
  });
}

}  // namespace weft
