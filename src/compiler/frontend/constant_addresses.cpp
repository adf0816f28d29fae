#include "compiler/frontend/constant_addresses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/address_space.h"

namespace weft {

using namespace llvm;

namespace {

bool isConstantPointer(const Value* value) {
  return value->getType()->isPointerTy() &&
         value->getType()->getPointerAddressSpace() == constantSpace;
}

bool exposesAddress(const Instruction& instruction) {
  if (isa<PtrToIntInst, InsertValueInst, AddrSpaceCastInst>(instruction))
    return any_of(instruction.operand_values(), isConstantPointer);
  const auto* store = dyn_cast<StoreInst>(&instruction);
  if (!store || !isConstantPointer(store->getValueOperand())) return false;
  const auto* variable = dyn_cast<AllocaInst>(store->getPointerOperand());
  return !variable || !variable->getAllocatedType()->isPointerTy();
}

// By a conversion that has been folded, or as part of an initial value.
bool isExposedByConstant(const Constant& address) {
  return any_of(address.users(), [](const User* user) {
    if (isa<ConstantExpr>(user) && !isa<PtrToIntOperator, AddrSpaceCastOperator>(user))
      return isExposedByConstant(*cast<Constant>(user));
    return isa<Constant>(user);
  });
}

}  // namespace

bool mayExposeConstantAddresses(const Module& module) {
  bool hasConstants = false;
  for (const GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != constantSpace) continue;
    if (isExposedByConstant(variable)) return true;
    hasConstants = true;
  }
  return hasConstants && any_of(module, [](const Function& function) {
           return any_of(instructions(function), exposesAddress);
         });
}

}  // namespace weft
