#include "compiler/lower/simplify_exchanges.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/lower/outline_retries.h"

namespace weft {

using namespace llvm;

namespace {

Value* withoutCasts(Value* value) {
  while (auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

std::optional<AtomicRMWInst::BinOp> atomicFormOf(const Instruction& operation) {
  const Type* type = operation.getType();
  if (!type->isIntegerTy() && !type->isFloatTy() && !type->isDoubleTy()) return std::nullopt;
  if (const auto* bound = dyn_cast<MinMaxIntrinsic>(&operation)) {
    const bool isMinimum = ICmpInst::isLT(bound->getPredicate());
    if (bound->isSigned()) return isMinimum ? AtomicRMWInst::Min : AtomicRMWInst::Max;
    return isMinimum ? AtomicRMWInst::UMin : AtomicRMWInst::UMax;
  }
  switch (operation.getOpcode()) {
    case Instruction::FAdd: return AtomicRMWInst::FAdd;
    case Instruction::FSub: return AtomicRMWInst::FSub;
    case Instruction::Add: return AtomicRMWInst::Add;
    case Instruction::Sub: return AtomicRMWInst::Sub;
    case Instruction::And: return AtomicRMWInst::And;
    case Instruction::Or: return AtomicRMWInst::Or;
    case Instruction::Xor: return AtomicRMWInst::Xor;
    default: return std::nullopt;
  }
}

// Whether a load may change places with it.
bool ordersNothing(const Instruction& instruction) { return !instruction.mayHaveSideEffects(); }

// Whether the exchange could as well read `expected` itself, and so succeed at once.
bool canReadItself(Instruction& expected, AtomicCmpXchgInst& exchange) {
  BasicBlock& block = *exchange.getParent();
  if (expected.getParent() != &block) return false;
  const auto readsAddress = [&](const Instruction& instruction) {
    return isa<LoadInst>(instruction) && instruction.getOperand(0) == exchange.getPointerOperand();
  };
  const auto between = make_range(std::next(expected.getIterator()), exchange.getIterator());
  // A second reading is up to date only because the exchange fails otherwise.
  if (any_of(between, readsAddress)) return false;
  // Of a retry loop, only the last trip leaves a trace.
  if (isa<PHINode>(expected))
    return retriesExchange(block) && hasSingleElement(block.phis()) &&
           all_of(block, [&](const Instruction& other) {
             return &other == &exchange || ordersNothing(other) || readsAddress(other);
           });
  if (!readsAddress(expected)) return false;
  const bool acquires = isAcquireOrStronger(cast<LoadInst>(expected).getOrdering());
  if (acquires && !isAcquireOrStronger(exchange.getSuccessOrdering())) return false;
  return all_of(between, [&](const Instruction& other) {
    return ordersNothing(other) && !(acquires && other.mayReadFromMemory());
  });
}

// What is computed from `expected` before the exchange, in order. Nothing if that is more than
// `operation` and casts.
std::optional<SmallVector<Instruction*>> computedFrom(Instruction& expected,
                                                      const Instruction& operation,
                                                      AtomicCmpXchgInst& exchange) {
  SmallVector<Instruction*> computed;
  const auto isComputed = [&](Value* value) {
    return value == &expected || is_contained(computed, value);
  };
  for (Instruction& other : make_range(std::next(expected.getIterator()), exchange.getIterator())) {
    const auto count = count_if(other.operands(), isComputed);
    if (count == 0) continue;
    if (count > 1 || (&other != &operation && !isa<BitCastInst>(other))) return std::nullopt;
    computed.push_back(&other);
  }
  if (isComputed(exchange.getPointerOperand())) return std::nullopt;
  return computed;
}

bool simplify(AtomicCmpXchgInst& exchange) {
  auto* expected = dyn_cast<Instruction>(withoutCasts(exchange.getCompareOperand()));
  auto* operation = dyn_cast<Instruction>(withoutCasts(exchange.getNewValOperand()));
  if (!expected || !operation) return false;
  const std::optional<AtomicRMWInst::BinOp> form = atomicFormOf(*operation);
  if (!form) return false;
  const unsigned own = withoutCasts(operation->getOperand(0)) == expected ? 0 : 1;
  if (withoutCasts(operation->getOperand(own)) != expected ||
      (own == 1 && !operation->isCommutative()) || !canReadItself(*expected, exchange))
    return false;
  const auto computed = computedFrom(*expected, *operation, exchange);
  if (!computed) return false;

  IRBuilder<> builder(&exchange);
  AtomicRMWInst* update = builder.CreateAtomicRMW(
      *form, exchange.getPointerOperand(), operation->getOperand(1 - own), exchange.getAlign(),
      exchange.getSuccessOrdering(), exchange.getSyncScopeID());
  update->setVolatile(exchange.isVolatile());
  expected->replaceAllUsesWith(builder.CreateBitCast(update, expected->getType()));
  expected->eraseFromParent();
  for (Instruction* later : *computed)
    later->moveBefore(*exchange.getParent(), exchange.getIterator());
  for (User* user : make_early_inc_range(exchange.users())) {
    auto* part = dyn_cast<ExtractValueInst>(user);
    if (!part) continue;
    part->replaceAllUsesWith(part->getIndices()[0] == 0 ? exchange.getCompareOperand()
                                                        : builder.getTrue());
    part->eraseFromParent();
  }
  Value* both = builder.CreateInsertValue(PoisonValue::get(exchange.getType()),
                                          exchange.getCompareOperand(), 0);
  exchange.replaceAllUsesWith(builder.CreateInsertValue(both, builder.getTrue(), 1));
  exchange.eraseFromParent();
  return true;
}

}  // namespace

void simplifyExchanges(Module& module) {
  for (Function& function : module) {
    SmallVector<AtomicCmpXchgInst*> exchanges;
    for (Instruction& instruction : instructions(function))
      if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) exchanges.push_back(exchange);
    bool hasChanged = false;
    for (AtomicCmpXchgInst* exchange : exchanges) hasChanged |= simplify(*exchange);
    if (hasChanged) removeUnreachableBlocks(function);
  }
}

}  // namespace weft
