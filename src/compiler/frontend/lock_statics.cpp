// Clang tests the first byte of the variable's guard, and if that is zero it runs
//
//   if (__cxa_guard_acquire(guard)) { initialise(); __cxa_guard_release(guard); }
//
// Lanes that waited within the first call would keep the winner's lane from going on. So the wait
// goes around the whole statement, and each trip gives the winner its turn.
#include "compiler/frontend/lock_statics.h"

#include "compiler/ir/rewriting.h"

namespace weft {

using namespace llvm;

namespace {

// A guard has eight bytes, of which Clang reads only the first.
constexpr uint64_t lockOffset = 4;

// The block after the statement. Null if the program itself has made the call.
BasicBlock* endOfStatement(CallInst& acquire) {
  auto* branch = dyn_cast<BranchInst>(acquire.getParent()->getTerminator());
  if (!branch || !branch->isConditional() || !acquire.getType()->isIntegerTy(32)) return nullptr;
  BasicBlock* end = branch->getSuccessor(1);
  return end->phis().empty() ? end : nullptr;
}

bool takesGuard(const CallInst& call) {
  return call.arg_size() == 1 && isa<GlobalVariable>(call.getArgOperand(0));
}

Value* tryToLock(IRBuilder<>& builder, CallInst& acquire) {
  BasicBlock* end = takesGuard(acquire) ? endOfStatement(acquire) : nullptr;
  if (!end) return nullptr;
  const BasicBlock* firstTest = acquire.getParent()->getSinglePredecessor();
  // Clang 19 makes no first test, so other code may share the call's block, and must not repeat.
  BasicBlock* start = acquire.getParent()->splitBasicBlock(&acquire);
  builder.SetInsertPoint(&acquire);
  Value* guard = acquire.getArgOperand(0);
  Value* exchange = builder.CreateAtomicCmpXchg(
      builder.CreateInBoundsPtrAdd(guard, builder.getInt64(lockOffset)), builder.getInt32(0),
      builder.getInt32(1), Align(4), AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  Value* hasWon = builder.CreateZExt(builder.CreateExtractValue(exchange, 1), acquire.getType());

  BasicBlock* wait = BasicBlock::Create(acquire.getContext(), "", acquire.getFunction(), end);
  for (BasicBlock* before : to_vector(predecessors(end)))
    if (before != firstTest) before->getTerminator()->replaceSuccessorWith(end, wait);
  builder.SetInsertPoint(wait);
  LoadInst* isDone = builder.CreateLoad(builder.getInt8Ty(), guard);
  isDone->setAtomic(AtomicOrdering::Acquire);
  builder.CreateCondBr(builder.CreateIsNull(isDone), start, end);
  return hasWon;
}

Value* markDone(IRBuilder<>& builder, CallInst& release) {
  if (!takesGuard(release) || !release.getType()->isVoidTy()) return nullptr;
  StoreInst* store = builder.CreateStore(builder.getInt8(1), release.getArgOperand(0));
  store->setAtomic(AtomicOrdering::Release);
  return store;
}

}  // namespace

void lockStatics(Module& module) {
  if (Function* acquire = module.getFunction("__cxa_guard_acquire"))
    replaceCalls(*acquire, tryToLock);
  if (Function* release = module.getFunction("__cxa_guard_release"))
    replaceCalls(*release, markDone);
}

}  // namespace weft
