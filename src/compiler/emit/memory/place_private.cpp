#include "compiler/emit/memory/place_private.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/emit/memory/interleave_variable.h"

namespace weft {

using namespace llvm;

namespace {

Value* stepped(IRBuilder<>& builder, Value* address, unsigned parameter, uint64_t bytes) {
  Value* index = itemParameter(*builder.GetInsertBlock()->getParent(), parameter);
  return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), bytes), address,
                                   builder.CreateZExt(index, builder.getInt64Ty()));
}

void place(AllocaInst& variable, const Plan& plan, uint64_t packets, ScratchLayout& scratch) {
  const uint64_t lanes = plan.layout.lanes();
  const uint64_t bytes =
      alignTo(std::max<uint64_t>(*variable.getAllocationSize(variable.getDataLayout()), 1),
              variable.getAlign());
  const uint64_t offset =
      scratch.reserve(SaturatingMultiply(bytes, lanes * packets), variable.getAlign());
  IRBuilder<> builder(&variable.getFunction()->getEntryBlock().front());
  const auto firstOfLane = [&](AddressSpace space, uint64_t laneBytes) {
    Value* address = scratchAddress(builder, offset, space, variable.getAlign());
    if (packets > 1) address = stepped(builder, address, packetParameter, bytes * lanes);
    return lanes > 1 ? stepped(builder, address, laneParameter, laneBytes) : address;
  };

  const bool fitsOffsets = bytes * lanes <= INT32_MAX;
  const unsigned unit =
      lanes > 1 && fitsOffsets ? interleavingUnit(variable, plan.splitsVectors) : 0;
  if (unit) return interleaveVariable(variable, unit, lanes, firstOfLane(laneSpace, unit));
  variable.replaceAllUsesWith(firstOfLane(privateSpace, bytes));
  variable.eraseFromParent();
}

}  // namespace

void placePrivate(Module& module, const Plan& plan, uint64_t packets, ScratchLayout& scratch) {
  for (Function& function : module) {
    SmallVector<AllocaInst*> variables;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (auto* variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);
      if (instruction.isLifetimeStartOrEnd()) instruction.eraseFromParent();
    }
    for (AllocaInst* variable : variables)
      place(*variable, plan, function.getName() == kernelName ? packets : 1, scratch);
  }
}

}  // namespace weft
