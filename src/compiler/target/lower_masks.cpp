#include "compiler/target/lower_masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned usualBits = 32;

bool isMask(const Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

// Whether it makes a mask of masks, in a way that works on words as well.
bool combinesMasks(const Instruction& instruction) {
  return isMask(&instruction) &&
         (instruction.isBitwiseLogicOp() ||
          isa<PHINode, SelectInst, ShuffleVectorInst, FreezeInst, InsertElementInst>(instruction));
}

class MaskLowering {
 public:
  void run(Function& function) {
    SmallVector<Instruction*> instructions;
    for (BasicBlock* block : ReversePostOrderTraversal(&function))
      append_range(instructions, make_pointer_range(*block));
    for (Instruction* instruction : instructions) {
      if (combinesMasks(*instruction)) {
        words_[instruction] = combine(*instruction);
        continue;
      }
      for (Use& operand : instruction->operands())
        if (isMask(operand) && isa<Instruction>(operand) && !isFreshComparison(operand))
          testSign(operand);
    }

    SmallVector<Instruction*> replaced;
    copy_if(instructions, std::back_inserter(replaced),
            [](auto* old) { return combinesMasks(*old); });
    for (Instruction* old : replaced)
      if (auto* phi = dyn_cast<PHINode>(old)) connect(*phi);
    for (Instruction* old : replaced) old->dropAllReferences();
    for (Instruction* old : replaced) old->eraseFromParent();
  }

 private:
  static bool isFreshComparison(const Use& use) {
    const auto* comparison = dyn_cast<CmpInst>(use.get());
    return comparison && comparison->getParent() == cast<Instruction>(use.getUser())->getParent();
  }

  static unsigned bitsOf(const Type* type) {
    return type->isPtrOrPtrVectorTy()
               ? 64
               : std::clamp<unsigned>(bit_ceil(type->getScalarSizeInBits()), 8, 64);
  }

  // Null for a constant, which suits any size.
  Value* wordsOf(Value* mask) {
    if (isa<Constant>(mask)) return nullptr;
    Value*& words = words_[mask];
    if (words) return words;
    auto* source = dyn_cast<Instruction>(mask);
    IRBuilder<> builder(source ? source->getNextNode()
                               : &cast<Argument>(mask)->getParent()->getEntryBlock().front());
    const bool isComparison = isa<CmpInst>(mask);
    const unsigned bits = isComparison ? bitsOf(source->getOperand(0)->getType()) : usualBits;
    return words = builder.CreateSExt(mask, mask->getType()->getWithNewBitWidth(bits));
  }

  Value* wordsOf(IRBuilder<>& builder, Value* mask, unsigned bits) {
    Value* words = mask->getType()->isVectorTy() ? wordsOf(mask) : nullptr;
    return builder.CreateSExtOrTrunc(words ? words : mask,
                                     mask->getType()->getWithNewBitWidth(bits));
  }

  Value* combine(Instruction& instruction) {
    IRBuilder<> builder(&instruction);
    if (auto* phi = dyn_cast<PHINode>(&instruction))
      return builder.CreatePHI(phi->getType()->getWithNewBitWidth(usualBits),
                               phi->getNumIncomingValues());
    unsigned bits = 0;
    for (Value* operand : instruction.operands())
      if (Value* words = isMask(operand) ? wordsOf(operand) : nullptr) {
        const unsigned own = words->getType()->getScalarSizeInBits();
        bits = bits == 0 || bits == own ? own : usualBits;
      }
    if (bits == 0) bits = usualBits;

    if (isa<SelectInst>(instruction) && isMask(instruction.getOperand(0))) {
      // Each operand is frozen, since the one that is not chosen may be poison.
      const auto operand = [&](unsigned i) {
        Value* words = wordsOf(builder, instruction.getOperand(i), bits);
        return i == 0 || isGuaranteedNotToBeUndefOrPoison(words) ? words
                                                                 : builder.CreateFreeze(words);
      };
      Value* condition = operand(0);
      Value* whereSet = builder.CreateAnd(condition, operand(1));
      Value* otherwise = operand(2);
      return builder.CreateOr(whereSet, builder.CreateAnd(builder.CreateNot(condition), otherwise));
    }
    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) {
      const bool isElement = isa<InsertElementInst>(copy) && operand.getOperandNo() == 1;
      if (isMask(operand) || isElement) operand.set(wordsOf(builder, operand, bits));
    }
    copy->mutateType(instruction.getType()->getWithNewBitWidth(bits));
    return builder.Insert(copy, instruction.getName());
  }

  void connect(PHINode& phi) {
    auto* words = cast<PHINode>(words_[&phi]);
    for (auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
      IRBuilder<> builder(block->getTerminator());
      const int earlier = words->getBasicBlockIndex(block);
      words->addIncoming(
          earlier >= 0 ? words->getIncomingValue(earlier) : wordsOf(builder, value, usualBits),
          block);
    }
  }

  // The test is made at the size of the data that the mask steers.
  void testSign(Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    IRBuilder<> builder(user);
    Value* words = wordsOf(use);
    const Type* data =
        user->getType()->isVoidTy() ? user->getOperand(0)->getType() : user->getType();
    if (data->isVectorTy() && !isa<BitCastInst>(user)) words = wordsOf(builder, use, bitsOf(data));
    use.set(builder.CreateIsNeg(words));
  }

  DenseMap<Value*, Value*> words_;
};

// One instruction moves the signs of at most eight words to a register, so a test for any or all of
// 16 lanes joins their halves first.
void halveTests(Function& function) {
  for (Instruction& test : instructions(function)) {
    auto* bits = isa<ICmpInst>(test) ? dyn_cast<BitCastInst>(test.getOperand(0)) : nullptr;
    if (!bits || !isMask(bits->getOperand(0)) || !bits->getType()->isIntegerTy(16)) continue;
    const auto* wanted = dyn_cast<ConstantInt>(test.getOperand(1));
    if (!cast<ICmpInst>(test).isEquality() || !wanted ||
        (!wanted->isZero() && !wanted->isMinusOne()))
      continue;
    IRBuilder<> builder(&test);
    Value* low = slice(builder, bits->getOperand(0), 0, 8);
    Value* high = slice(builder, bits->getOperand(0), 8, 8);
    test.setOperand(0, laneBits(builder, wanted->isZero() ? builder.CreateOr(low, high)
                                                          : builder.CreateAnd(low, high)));
    test.setOperand(1, builder.getInt8(wanted->isZero() ? 0 : 0xff));
    if (bits->use_empty()) bits->eraseFromParent();
  }
}

// The backend would make a masked store of a load, a blend and a store, unless that is volatile.
void keepBlends(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store && store->getValueOperand()->getType()->isVectorTy() &&
        isa<SelectInst>(store->getValueOperand()))
      store->setVolatile(true);
  }
}

}  // namespace

void lowerMasks(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    removeUnreachableBlocks(function);
    halveTests(function);
    MaskLowering().run(function);
    keepBlends(function);
  }
}

}  // namespace weft
