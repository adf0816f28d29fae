#include "compiler/emit/memory/place_local.h"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/variable_size.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral repeatedAttribute = "weft.for-each-lane";

SmallVector<GlobalVariable*> localVariables(Module& module) {
  SmallVector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == localSpace) variables.push_back(&variable);
  return variables;
}

void replace(GlobalVariable& variable, function_ref<Value*(IRBuilder<>&)> makeAddress) {
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function*, Value*> addresses;
  for (Use& use : make_early_inc_range(variable.uses())) {
    Function* function = cast<Instruction>(use.getUser())->getFunction();
    IRBuilder<> builder(&function->getEntryBlock().front());
    Value*& address = addresses[function];
    if (!address) address = makeAddress(builder);
    use.set(address);
  }
  variable.eraseFromParent();
}

}  // namespace

GlobalVariable& addLocalBeside(GlobalVariable& model, uint64_t bytes) {
  Type* type = ArrayType::get(Type::getInt8Ty(model.getContext()), bytes);
  auto* variable = new GlobalVariable(*model.getParent(), type, false, GlobalValue::InternalLinkage,
                                      UndefValue::get(type), "", &model,
                                      GlobalValue::NotThreadLocal, localSpace);
  variable->setAlignment(model.getDataLayout().getPreferredAlign(&model));
  return *variable;
}

void repeatLocalForLanes(Module& module) {
  for (GlobalVariable* variable : localVariables(module)) {
    const Align alignment = module.getDataLayout().getPreferredAlign(variable);
    const uint64_t laneBytes = alignTo(bytesOf(*variable), alignment);
    Type* one = ArrayType::get(Type::getInt8Ty(module.getContext()), laneBytes);
    GlobalVariable* copies = &addLocalBeside(*variable, laneBytes * limits::mostLanes);
    copies->addAttribute(repeatedAttribute);
    replace(*variable, [&](IRBuilder<>& builder) {
      Value* lane = itemParameter(*builder.GetInsertBlock()->getParent(), laneParameter);
      return builder.CreateInBoundsGEP(one, copies, builder.CreateZExt(lane, builder.getInt64Ty()));
    });
  }
}

uint64_t localBytesOfLane(const Module& module) {
  uint64_t bytes = 0;
  for (const GlobalVariable& variable : module.globals())
    if (variable.hasAttribute(repeatedAttribute)) bytes += bytesOf(variable) / limits::mostLanes;
  return bytes;
}

void placeLocal(Module& module, unsigned lanes, ScratchLayout& scratch) {
  for (GlobalVariable* variable : localVariables(module)) {
    uint64_t bytes = bytesOf(*variable);
    if (variable->hasAttribute(repeatedAttribute)) bytes = bytes / limits::mostLanes * lanes;
    const Align alignment = module.getDataLayout().getPreferredAlign(variable);
    scratch.avoidPageEnd(bytes);
    const uint64_t offset = scratch.reserve(bytes, alignment);
    replace(*variable, [&](IRBuilder<>& builder) {
      return scratchAddress(builder, offset, localSpace, alignment);
    });
  }
}

}  // namespace weft
