#include "compiler/emit/memory/interleave_variable.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/emit/memory/spread_access.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

struct Uses {
  SetVector<Instruction*> pointers;  // The variable, and every pointer into it.
  SetVector<Instruction*> accesses;
  SetVector<MemIntrinsic*> transfers;
};

std::optional<Uses> findUses(AllocaInst& variable) {
  Uses uses;
  uses.pointers.insert(&variable);
  for (size_t i = 0; i < uses.pointers.size(); ++i)
    for (const Use& use : uses.pointers[i]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
        uses.pointers.insert(user);
      } else if (isa<MemCpyInst, MemSetInst>(user)) {
        uses.transfers.insert(cast<MemIntrinsic>(user));
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        uses.accesses.insert(user);
      } else {
        return std::nullopt;
      }
    }
  for (const Instruction* pointer : uses.pointers)
    for (Value* operand : pointer->operands())
      if (operand->getType()->isPointerTy() &&
          !uses.pointers.contains(dyn_cast<Instruction>(operand)))
        return std::nullopt;
  return uses;
}

bool comesInUnits(const MemIntrinsic& transfer, unsigned unit) {
  const auto* length = dyn_cast<ConstantInt>(transfer.getLength());
  const auto* copy = dyn_cast<MemCpyInst>(&transfer);
  return length && !length->isZero() && length->getZExtValue() % unit == 0 && unit <= 8 &&
         transfer.getDestAlign().valueOrOne() >= unit &&
         (!copy || copy->getSourceAlign().valueOrOne() >= unit);
}

void expandToLoop(MemIntrinsic& transfer, unsigned unit) {
  IRBuilder<> builder(&transfer);
  IntegerType* type = builder.getIntNTy(8 * unit);
  Value* count = builder.getInt64(cast<ConstantInt>(transfer.getLength())->getZExtValue() / unit);
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, placeOf(transfer));
  builder.SetInsertPoint(body);
  Value* value = nullptr;
  if (const auto* copy = dyn_cast<MemCpyInst>(&transfer)) {
    value = builder.CreateAlignedLoad(
        type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index), Align(unit));
  } else {
    value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(transfer).getValue(), type),
                              builder.getInt(APInt::getSplat(8 * unit, APInt(8, 1))));
  }
  builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, transfer.getRawDest(), index),
                             Align(unit));
  transfer.eraseFromParent();
}

// Finds each pointer's offset in the variable, as an i32.
class Offsets {
 public:
  Value* of(Value* pointer) {
    if (Value* known = offsets_.lookup(pointer)) return known;
    Value* offset = compute(*cast<Instruction>(pointer));
    return offsets_[pointer] = offset;
  }

 private:
  Value* compute(Instruction& pointer) {
    IRBuilder<> builder(&pointer);
    if (isa<AllocaInst>(pointer)) return builder.getInt32(0);
    if (auto* phi = dyn_cast<PHINode>(&pointer)) {
      PHINode* offset = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
      offsets_[phi] = offset;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        offset->addIncoming(of(value), block);
      return offset;
    }
    if (auto* choice = dyn_cast<SelectInst>(&pointer)) {
      Value* first = of(choice->getTrueValue());
      return builder.CreateSelect(choice->getCondition(), first, of(choice->getFalseValue()));
    }
    Value* offset = of(pointer.getOperand(0));
    auto* gep = dyn_cast<GEPOperator>(&pointer);
    if (!gep) return offset;
    OffsetTerms terms;
    APInt constant(64, 0);
    gep->collectOffset(pointer.getDataLayout(), 64, terms, constant);
    for (const auto& [term, factor] : terms) {
      Value* index = builder.CreateSExtOrTrunc(term, builder.getInt32Ty());
      offset =
          builder.CreateAdd(offset, builder.CreateMul(index, builder.getInt(factor.trunc(32))));
    }
    return builder.CreateAdd(offset, builder.getInt(constant.trunc(32)));
  }

  DenseMap<Value*, Value*> offsets_;
};

}  // namespace

unsigned interleavingUnit(AllocaInst& variable, bool splitsVectors) {
  const std::optional<Uses> uses = findUses(variable);
  if (!uses || uses->accesses.empty()) return 0;
  const DataLayout& layout = variable.getDataLayout();
  uint64_t unit = UINT32_MAX;
  uint64_t largest = 0;
  for (Instruction* access : uses->accesses) {
    Type* type = getLoadStoreType(access);
    if (type->isAggregateType() || access->isAtomic() ||
        !layout.typeSizeEqualsStoreSize(type->getScalarType()))
      return 0;
    const uint64_t bytes = layout.getTypeStoreSize(splitsVectors ? type->getScalarType() : type);
    unit = std::min(unit, commonAlignment(getLoadStoreAlignment(access), bytes).value());
    largest = std::max(largest, bytes);
  }
  const auto isWhole = [&](Instruction* access) {
    Type* type = getLoadStoreType(access);
    return !type->isPtrOrPtrVectorTy() || layout.getTypeStoreSize(type) == unit;
  };
  const auto fits = [&](const MemIntrinsic* transfer) { return comesInUnits(*transfer, unit); };
  return largest <= 4 * unit && all_of(uses->accesses, isWhole) && all_of(uses->transfers, fits)
             ? unit
             : 0;
}

void interleaveVariable(AllocaInst& variable, unsigned unit, unsigned lanes, Value* first) {
  for (MemIntrinsic* transfer : findUses(variable).value().transfers.takeVector())
    expandToLoop(*transfer, unit);
  const Uses uses = *findUses(variable);
  Offsets offsets;
  for (Instruction* access : uses.accesses) {
    Value* offset = offsets.of(getLoadStorePointerOperand(access));
    IRBuilder<> builder(access);
    Value* index = builder.CreateSExt(builder.CreateMul(offset, builder.getInt32(lanes)),
                                      builder.getInt64Ty());
    spreadAccess(*access, builder.CreateInBoundsPtrAdd(first, index), unit, unit * lanes);
  }
  for (Instruction* pointer : uses.pointers) pointer->dropAllReferences();
  for (Instruction* pointer : uses.pointers) pointer->eraseFromParent();
}

}  // namespace weft
