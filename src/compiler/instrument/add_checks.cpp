#include "compiler/instrument/add_checks.h"

#include <llvm/IR/MDBuilder.h>

#include "compiler/instrument/check_barriers.h"
#include "compiler/instrument/provenance.h"
#include "compiler/instrument/sharing.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/component_stores.h"

namespace weft {

using namespace llvm;

namespace {

// Work-items that all write the same value do each other no harm.
Value* digestOf(IRBuilder<>& builder, Value* value) {
  Type* word = builder.getInt64Ty();
  if (value->getType()->isPointerTy()) return builder.CreatePtrToInt(value, word);
  if (!value->getType()->isVectorTy())
    return builder.CreateZExtOrTrunc(
        builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getScalarSizeInBits())),
        word);
  Value* digest = builder.getInt64(0);
  for (unsigned i = 0; i < cast<FixedVectorType>(value->getType())->getNumElements(); ++i)
    digest = builder.CreateAdd(
        builder.CreateMul(digest, builder.getInt64(0x9e3779b97f4a7c15)),
        digestOf(builder, builder.CreateFreeze(builder.CreateExtractElement(value, i))));
  return digest;
}

class Checker {
 public:
  Checker(Function& kernel, const KernelInfo& info, const VariantKey& key, Checks checks)
      : kernel_(kernel),
        checks_(checks),
        calls_(kernel, key, info.seesGroups),
        provenance_(kernel, info, calls_),
        sharing_(kernel, key.hasDistinctBuffers),
        builder_(kernel.getContext()),
        likely_(MDBuilder(kernel.getContext()).createLikelyBranchWeights()) {}

  void run() {
    // Every origin is found before any access is moved.
    std::vector<SmallVector<Checked, 2>> all;
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(kernel_)))) {
      SmallVector<Checked, 2> accesses;
      for (const Access& access : accessesOf(*instruction))
        if (!provenance_.isDriversOwn(access.pointer))
          accesses.push_back({access, provenance_.of(access.pointer), isWatched(access)});
      if (!accesses.empty()) all.push_back(accesses);
    }
    for (SmallVector<Checked, 2>& accesses : all) check(accesses);
    for (auto [access, result] : results_)
      access->replaceUsesWithIf(result, [&](const Use& use) { return use.getUser() != result; });
    reportMarkedBarriers(*kernel_.getParent(), calls_);
    calls_.finish();
  }

 private:
  struct Checked : Access {
    Origin origin;
    bool isWatched;
    Value* isAllowed = nullptr;
    Constant* site = nullptr;
  };

  bool isWatched(const Access& access) const {
    const unsigned space =
        getUnderlyingObject(access.pointer, 0)->getType()->getPointerAddressSpace();
    const bool mayBeLocal = space == localSpace || space == genericSpace;
    return sharing_.mayRace(access) && (checks_.races || (checks_.uninitialized && mayBeLocal));
  }

  Value* placeOf(const Checked& access) {
    return builder_.CreateAdd(access.origin[Origin::start], access.origin[Origin::offset]);
  }

  Value* addressOf(const Checked& access) {
    return builder_.CreateAdd(access.origin[Origin::base], access.origin[Origin::offset]);
  }

  Value* emitIsAllowed(const Checked& access) {
    if (!checks_.bounds) return builder_.getTrue();
    Value* limit = access.origin[access.writes() ? Origin::writableBytes : Origin::bytes];
    Value* bytes = builder_.CreateZExt(access.bytes, builder_.getInt64Ty());
    Value* fits = builder_.CreateICmpULE(bytes, limit);
    Value* places = builder_.CreateAdd(builder_.CreateSub(limit, bytes), builder_.getInt64(1));
    Value* isInside = builder_.CreateICmpULT(
        placeOf(access), builder_.CreateSelect(fits, places, builder_.getInt64(0)));
    Value* skew = builder_.CreateAnd(addressOf(access), access.alignment.value() - 1);
    return builder_.CreateOr(builder_.CreateAnd(isInside, builder_.CreateIsNull(skew)),
                             builder_.CreateIsNull(bytes));
  }

  SmallVector<Value*> describe(const Checked& access) {
    const Origin& origin = access.origin;
    return {origin[Origin::name], origin[Origin::memory], placeOf(access), access.bytes,
            origin[Origin::bytes]};
  }

  void watch(const Checked& access) {
    SmallVector<Value*> arguments = describe(access);
    arguments.push_back(builder_.CreatePtrToInt(access.pointer, builder_.getInt64Ty()));
    Value* actor = itemParameter(kernel_, linearIdParameter);
    if (kernel_.getParent()->getFunction(nameOf(Primitive::subGroupBarrier)))
      actor = builder_.CreateSub(actor, itemParameter(kernel_, laneParameter));
    arguments.push_back(actor);
    const bool hasDigest = access.written && !access.written->getType()->isAggregateType();
    arguments.push_back(hasDigest ? digestOf(builder_, access.written) : actor);
    arguments.push_back(access.source
                            ? builder_.CreatePtrToInt(access.source, builder_.getInt64Ty())
                            : builder_.getInt64(0));
    calls_.call(builder_, nameOf(Primitive::checkNote).str() + "access", access.site, arguments);
  }

  void refuse(const Checked& access, Instruction& before) {
    builder_.SetInsertPoint(&before);
    Value* isRefused = builder_.CreateNot(access.isAllowed);
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(isRefused, &before, false));
    SmallVector<Value*> arguments = describe(access);
    arguments.push_back(addressOf(access));
    calls_.call(builder_, nameOf(Primitive::checkReport).str() + "refused", access.site, arguments);
  }

  void check(MutableArrayRef<Checked> accesses) {
    Instruction& instruction = *accesses.front().instruction;
    builder_.SetInsertPoint(&instruction);
    Value* isAllowed = builder_.getTrue();
    for (Checked& access : accesses) {
      access.isAllowed = emitIsAllowed(access);
      isAllowed = builder_.CreateAnd(access.isAllowed, isAllowed);
    }
    const bool isWatched = any_of(accesses, std::mem_fn(&Checked::isWatched));
    if (isAllowed == builder_.getTrue() && !isWatched) return;
    for (Checked& access : accesses)
      access.site = calls_.addSite(instruction, access.action, access.alignment,
                                   sharing_.around(instruction));

    // A packet whose lanes all pass makes the access with no mask.
    Instruction* usual = nullptr;
    Instruction* rare = nullptr;
    Value* allPass = isWatched ? isAllowed : callAllLanes(builder_, isAllowed);
    SplitBlockAndInsertIfThenElse(allPass, &instruction, &usual, &rare, likely_);
    BasicBlock* after = instruction.getParent();
    instruction.moveBefore(*usual->getParent(), usual->getIterator());
    builder_.SetInsertPoint(&instruction);
    for (const Checked& access : accesses)
      if (access.isWatched) watch(access);

    for (const Checked& access : accesses) refuse(access, *rare);
    Value* rareResult = isWatched ? nullptr : repeatIf(isAllowed, instruction, *rare);
    if (instruction.getType()->isVoidTy()) return;
    builder_.SetInsertPoint(after->begin());
    PHINode* result = builder_.CreatePHI(instruction.getType(), 2);
    result->addIncoming(&instruction, usual->getParent());
    result->addIncoming(rareResult ? rareResult : Constant::getNullValue(result->getType()),
                        rare->getParent());
    results_.emplace_back(&instruction, result);
  }

  // An access that is not carried out reads zeros.
  Value* repeatIf(Value* condition, const Instruction& access, Instruction& before) {
    BasicBlock* from = before.getParent();
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(condition, &before, false));
    Instruction* copy = builder_.Insert(access.clone());
    if (copy->getType()->isVoidTy()) return nullptr;
    builder_.SetInsertPoint(&before);
    PHINode* result = builder_.CreatePHI(copy->getType(), 2);
    result->addIncoming(copy, copy->getParent());
    result->addIncoming(Constant::getNullValue(copy->getType()), from);
    return result;
  }

  Function& kernel_;
  Checks checks_;
  CheckCalls calls_;
  Provenance provenance_;
  Sharing sharing_;
  IRBuilder<> builder_;
  MDNode* likely_;
  // Put in place last, since the accesses that are still to be checked name the old values.
  std::vector<std::pair<Instruction*, PHINode*>> results_;
};

}  // namespace

void addChecks(Function& kernel, const KernelInfo& info, const VariantKey& key, Checks checks) {
  removeUnreachableBlocks(kernel);
  narrowComponentAccesses(kernel);
  Checker(kernel, info, key, checks).run();
}

}  // namespace weft
