#include "compiler/vectorize/lockstep.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/address_space.h"
#include "compiler/primitives.h"

namespace weft {

using namespace llvm;

namespace {

bool watchesOthers(const Instruction& instruction) {
  // What a retry loop has read comes back through a variable.
  if (callsPrimitive(instruction, serialPrefix))
    return any_of(instruction.operands(), [](const Use& use) { return isa<AllocaInst>(use); });
  if (instruction.use_empty()) return false;
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return instruction.isAtomic() ||
         (load && load->isVolatile() && load->getPointerAddressSpace() != privateSpace);
}

void addReloads(const StoreInst& store, const Loop& loop, SetVector<const Instruction*>& reached) {
  const Value* object = getUnderlyingObject(store.getPointerOperand());
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block)
      if (const auto* load = dyn_cast<LoadInst>(&instruction);
          load && getUnderlyingObject(load->getPointerOperand()) == object)
        reached.insert(load);
}

bool steers(const Instruction& source, const Loop& loop) {
  if (callsPrimitive(source, serialPrefix)) return true;
  SetVector<const Instruction*> reached;
  reached.insert(&source);
  for (size_t i = 0; i < reached.size(); ++i)
    for (const User* user : reached[i]->users()) {
      const auto* reader = cast<Instruction>(user);
      if (!loop.contains(reader)) continue;
      if (reader->isTerminator()) return true;
      if (const auto* store = dyn_cast<StoreInst>(reader);
          store && store->getValueOperand() == reached[i])
        addReloads(*store, loop, reached);
      reached.insert(reader);
    }
  return false;
}

}  // namespace

bool mayDeadlockInLockstep(Module& module) {
  for (Function& function : module) {
    if (function.getName().starts_with(serialPrefix) ||
        none_of(instructions(function), watchesOthers))
      continue;
    // What a callee reads may steer a loop of its caller.
    if (!function.use_empty()) return true;
    const LoopInfo loops{DominatorTree(function)};
    for (const Instruction& instruction : instructions(function))
      if (const Loop* loop = loops.getLoopFor(instruction.getParent());
          loop && watchesOthers(instruction) && steers(instruction, *loop->getOutermostLoop()))
        return true;
  }
  return false;
}

}  // namespace weft
