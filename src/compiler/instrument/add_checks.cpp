#include "compiler/instrument/add_checks.h"

#include <llvm/IR/MDBuilder.h>

#include "compiler/instrument/access_batches.h"
#include "compiler/instrument/inner_bounds.h"
#include "compiler/instrument/mark_collectives.h"
#include "compiler/instrument/partial_access.h"
#include "compiler/instrument/private_flags.h"
#include "compiler/instrument/provenance.h"
#include "compiler/instrument/sharing.h"
#include "compiler/instrument/unset_values.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/loop_analyses.h"
#include "compiler/ir/wide_values.h"
#include "compiler/lower/component_stores.h"

namespace weft {

using namespace llvm;

namespace {

// The type of the value that is read or written. Null for a copy, a fill or an aggregate.
Type* valueTypeOf(const Access& access) {
  if (isa<MemIntrinsic>(access.instruction)) return nullptr;
  Type* type = access.written ? access.written->getType() : access.instruction->getType();
  return type->isAggregateType() || type->isIntOrIntVectorTy(1) ? nullptr : type;
}

// From an `i1` for each element to a bit for each, and back.
Value* packBits(IRBuilder<>& builder, Value* flags) {
  if (!flags->getType()->isVectorTy()) return flags;
  Value* bits = builder.getInt32(0);
  for (unsigned i = 0; i < std::min(elementCount(flags->getType()), 32U); ++i)
    bits = builder.CreateOr(
        builder.CreateShl(
            builder.CreateZExt(builder.CreateExtractElement(flags, i), builder.getInt32Ty()), i),
        bits);
  return bits;
}

Value* unpackBits(IRBuilder<>& builder, Value* bits, Type* type) {
  bits = builder.CreateTrunc(bits, builder.getInt32Ty());
  if (!type || !type->isVectorTy()) return builder.CreateIsNotNull(bits);
  SmallVector<Constant*> masks;
  for (unsigned i = 0; i < elementCount(type); ++i)
    masks.push_back(builder.getInt32(i < 32 ? 1U << i : 0));
  return builder.CreateIsNotNull(
      builder.CreateAnd(builder.CreateVectorSplat(masks.size(), bits), ConstantVector::get(masks)));
}

// Each term is asked apart, since the vectoriser tests a lone comparison at the packet's ends only.
Value* holdsInAllLanes(IRBuilder<>& builder, Value* condition) {
  using namespace PatternMatch;
  Value* a = nullptr;
  Value* b = nullptr;
  if (isa<Constant>(condition)) return condition;
  if (!match(condition, m_And(m_Value(a), m_Value(b)))) return callAllLanes(builder, condition);
  Value* first = holdsInAllLanes(builder, a);
  return builder.CreateAnd(first, holdsInAllLanes(builder, b));
}

bool isRestrict(const ArgumentInfo& argument) {
  return argument.typeQualifier & CL_KERNEL_ARG_TYPE_RESTRICT;
}

class Checker {
 public:
  Checker(Function& kernel, const KernelInfo& info, const VariantKey& key, Checks checks)
      : kernel_(kernel),
        info_(info),
        checks_(checks),
        mayMeetRestrict_(!key.hasDistinctBuffers && any_of(info.arguments, isRestrict)),
        calls_(kernel, key, info.seesGroups),
        provenance_(kernel, info, calls_),
        sharing_(kernel, key.hasDistinctBuffers),
        asyncCopies_(findAsyncCopies(kernel)),
        analyses_(kernel),
        builder_(kernel.getContext()),
        likely_(MDBuilder(kernel.getContext()).createLikelyBranchWeights()) {
    if (!checks.uninitialized) return;
    privateFlags_.emplace(kernel);
    unset_.emplace(kernel, calls_, [&](Instruction& instruction) {
      const SmallVector<Access, 2> accesses = accessesOf(instruction);
      return !accesses.empty() && !provenance_.isDriversOwn(accesses.front().pointer);
    });
  }

  void run() {
    SmallVector<Instruction*> order;
    for (BasicBlock* block : ReversePostOrderTraversal(&kernel_))
      append_range(order, make_pointer_range(*block));
    // The ranges of indices are sought first, while no phi is half made.
    DenseMap<const Instruction*, Guarded> prepared;
    for (Instruction* instruction : order)
      if (Guarded accesses = prepareAll(*instruction); !accesses.empty())
        prepared[instruction] = std::move(accesses);
    // All that describes the accesses is added before any is moved.
    std::vector<Guarded> all;
    std::vector<Instruction*> guarded;
    for (Instruction* instruction : order) {
      Guarded accesses = prepared.lookup(instruction);
      follow(*instruction, accesses);
      if (none_of(accesses, [&](const Checked& own) { return needsGuard(own); })) continue;
      all.push_back(std::move(accesses));
      guarded.push_back(instruction);
    }
    if (unset_) unset_->finish();
    for (size_t done = 0, count = 0; done < all.size(); done += count) {
      count = gatherBatch(ArrayRef(guarded).drop_front(done));
      guard(ArrayRef(all).slice(done, count));
    }
    for (auto [access, result] : results_)
      access->replaceUsesWithIf(result, [&](const Use& use) { return use.getUser() != result; });
    lowerMarks();
    calls_.finish();
  }

 private:
  struct Checked : Access {
    Origin origin;
    Value* isAllowed = nullptr;
    SmallVector<Subscript, 2> subscripts{};
    Constant* site = nullptr;
    bool isAligned = false;  // For certain.
    bool isTraced = false;
    bool hasPrivateFlags = false;
    bool mayBeShared = false;
  };

  using Guarded = SmallVector<Checked, 2>;  // The accesses of one instruction.

  // Those that are not the driver's own.
  Guarded prepareAll(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    Guarded accesses;
    for (const Access& access : accessesOf(instruction))
      if (!provenance_.isDriversOwn(access.pointer)) accesses.push_back(prepare(access));
    return accesses;
  }

  // Adds the search for races and for uninitialised values.
  void follow(Instruction& instruction, const Guarded& accesses) {
    builder_.SetInsertPoint(&instruction);
    if (!unset_) {
      for (const Checked& access : accesses) watch(access, builder_.getFalse());
      return;
    }
    const SmallVector<Access, 2> found = accessesOf(instruction);
    if (found.empty()) unset_->visit(instruction);
    for (const Access& access : found)
      if (provenance_.isDriversOwn(access.pointer)) followIntoDriversOwn(access);
    if (!accesses.empty()) followUnset(accesses);
  }

  // Null unless it is always the same.
  static Constant* nameOf(const Checked& access) {
    return dyn_cast<Constant>(access.origin[Origin::name]);
  }

  Checked prepare(const Access& given) {
    Checked access = {given, provenance_.of(given.pointer)};
    access.isAligned = isAlwaysBelow(skewOf(access), builder_.getInt64(1));
    access.isAllowed = checks_.bounds ? emitIsInside(access) : builder_.getTrue();
    access.hasPrivateFlags = privateFlags_ && privateFlags_->covers(access);
    access.mayBeShared = access.origin[Origin::memory] != builder_.getInt64(privateSpace);
    const bool isAsyncCopy = access.mayBeShared && asyncCopies_.contains(access.instruction);
    access.isTraced = checks_.races && sharing_.mayRace(access);
    const auto* argument = dyn_cast<Argument>(getUnderlyingObject(access.pointer, 0));
    const Type* type = valueTypeOf(access);
    const Synchronizing around = sharing_.around(*access.instruction);
    const CheckSite traits = {
        .action = access.action,
        .alignment = static_cast<uint32_t>(access.alignment.value()),
        .elementBytes = type && type->isVectorTy() ? type->getScalarSizeInBits() / 8 : 0,
        .isTraced = access.isTraced,
        .mayFollowAcquire = around.mayFollowAcquire,
        .mayPrecedeRelease = around.mayPrecedeRelease,
        .isRestrict = argument && isRestrict(info_.arguments[argument->getArgNo()]),
        .mayMeetRestrict = mayMeetRestrict_,
        .isAsyncCopy = isAsyncCopy,
        .mayMixSizes = sharing_.mayMixSizes(access)};
    access.site = calls_.addSite(*access.instruction, traits, nameOf(access)).address;
    if (checks_.bounds) access.subscripts = innerSubscriptsOf(builder_, access.pointer);
    erase_if(access.subscripts,
             [&](Subscript own) { return isAlwaysBelow(own.index, own.length); });
    return access;
  }

  Value* readsWriteOnly(const Checked& access) {
    if (!checks_.bounds || !access.reads()) return builder_.getFalse();
    return builder_.CreateIsNotNull(access.origin[Origin::isWriteOnly]);
  }

  bool needsGuard(const Checked& access) {
    return access.isAllowed != builder_.getTrue() || !access.subscripts.empty();
  }

  Value* placeOf(const Checked& access) {
    return builder_.CreateAdd(access.origin[Origin::start], access.origin[Origin::offset]);
  }

  Value* addressOf(const Checked& access) {
    return builder_.CreateAdd(access.origin[Origin::base], access.origin[Origin::offset]);
  }

  // As are most indices into a tile, which come from local ids. LLVM would drop few of those tests.
  bool isAlwaysBelow(Value* index, const Value* limit) {
    const auto* known = dyn_cast<ConstantInt>(limit);
    ScalarEvolution& evolution = analyses_.evolution;
    return known && evolution.getUnsignedRangeMax(evolution.getSCEV(index)).ult(known->getValue());
  }

  Value* emitIsBelow(const Checked& access, Value* limit) {
    Value* bytes = builder_.CreateZExt(access.bytes, builder_.getInt64Ty());
    Value* places = countPlaces(builder_, bytes, limit);
    if (places == builder_.getInt64(0)) return builder_.getFalse();
    Value* place = placeOf(access);
    return isAlwaysBelow(place, places) ? builder_.getTrue()
                                        : builder_.CreateICmpULT(place, places);
  }

  static Value* limitOf(const Checked& access) {
    return access.origin[access.writes() ? Origin::writableBytes : Origin::bytes];
  }

  Value* skewOf(const Checked& access) {
    return builder_.CreateAnd(addressOf(access), access.alignment.value() - 1);
  }

  Value* emitIsInside(const Checked& access) {
    Value* isBelow = emitIsBelow(access, limitOf(access));
    Value* isInside = access.isAligned
                          ? isBelow
                          : builder_.CreateAnd(isBelow, builder_.CreateIsNull(skewOf(access)));
    Value* isEmpty = builder_.CreateIsNull(access.bytes);
    return isEmpty == builder_.getFalse() ? isInside : builder_.CreateOr(isInside, isEmpty);
  }

  SmallVector<Value*> describe(const Checked& access) {
    const Origin& origin = access.origin;
    return {origin[Origin::name], origin[Origin::memory], placeOf(access), access.bytes,
            origin[Origin::bytes]};
  }

  // A quick test that spares most accesses a call. Flags that are out of date only cause one.
  Value* mayBeUnwritten(const Checked& access) {
    Value* object = getUnderlyingObject(access.pointer, 0);
    Type* type = valueTypeOf(access);
    if (!type || access.writes() || !isa<Argument, GlobalVariable>(object) ||
        object->getType()->getPointerAddressSpace() != localSpace)
      return builder_.CreateNot(emitIsBelow(access, access.origin[Origin::writtenBytes]));
    Value* isInside = holdsInAllLanes(builder_, isInsideVariable(access));
    Value* all = calls_.flagsOfLocal(object, access.origin[Origin::bytes]);
    LoadInst* flags =
        builder_.CreateAlignedLoad(flagsTypeOf(type, kernel_.getDataLayout()),
                                   builder_.CreateInBoundsPtrAdd(all, placeOf(access)), Align());
    calls_.onlyIf(isInside, *flags);
    return builder_.CreateIsNotNull(packBits(builder_, builder_.CreateIsNull(flags)));
  }

  // Tells the driver of an access to shared memory, and returns which elements were unwritten.
  Value* watch(const Checked& access, Value* unwrittenBits) {
    Value* const none = builder_.getInt64(0);
    if (!access.mayBeShared) return none;
    Value* isWanted = access.isAllowed;
    if (!access.isTraced && !asyncCopies_.contains(access.instruction)) {
      if (!unset_ || access.origin[Origin::writtenBytes] == access.origin[Origin::bytes])
        return none;
      isWanted = builder_.CreateAnd(mayBeUnwritten(access), isWanted);
    }
    Type* word = builder_.getInt64Ty();
    Value* actor = itemParameter(kernel_, linearIdParameter);
    if (kernel_.getParent()->getFunction(weft::nameOf(Primitive::subGroupBarrier)))
      actor = builder_.CreateSub(actor, itemParameter(kernel_, laneParameter));
    actor = builder_.CreateTrunc(calls_.itemOf(builder_, actor), builder_.getInt32Ty());
    // Work-items that all write the same value do each other no harm.
    Value* digest = access.writes() ? actor : none;
    if (access.source)
      digest = builder_.CreatePtrToInt(access.source, word);
    else if (access.written && !access.written->getType()->isAggregateType())
      digest = shortDigestOf(builder_, access.written);
    SmallVector<Value*> arguments = describe(access);
    arguments.append({builder_.CreatePtrToInt(access.pointer, word), actor, digest,
                      builder_.getInt64(access.source != nullptr), unwrittenBits});
    return calls_.callIf(builder_, isWanted, accessCall, access.site, arguments);
  }

  // The library looks up its tables, and reaches pixels, with whatever it is given.
  void followIntoDriversOwn(const Access& access) {
    if (access.written && access.pointer->getType()->getPointerAddressSpace() == globalSpace)
      UnsetValues::markUse(builder_, unset_->tagsOf(access.written), builder_.getTrue(),
                           "is written to an image");
  }

  // Flags have to be reached safely even if bounds are not checked.
  Value* isInsideVariable(const Checked& access) {
    return checks_.bounds ? access.isAllowed : emitIsInside(access);
  }

  Value* readTags(const Checked& access) {
    Type* type = valueTypeOf(access);
    Value* isUnwritten =
        access.hasPrivateFlags
            ? privateFlags_->read(builder_, access, placeOf(access), isInsideVariable(access), type)
            : unpackBits(builder_, watch(access, builder_.getFalse()), type);
    return unset_->tagsFor(builder_, *access.instruction, isUnwritten, nameOf(access));
  }

  // In private and local memory a value stays uninitialised. In global memory it is a result.
  void writeTags(const Checked& access, Value* tags) {
    Type* type = valueTypeOf(access);
    Type* flags = type ? type->getWithNewType(builder_.getInt1Ty()) : builder_.getInt1Ty();
    Value* isUnwritten = tags ? builder_.CreateIsNotNull(tags) : Constant::getNullValue(flags);
    if (access.hasPrivateFlags)
      return privateFlags_->write(builder_, access, placeOf(access), isInsideVariable(access), type,
                                  isUnwritten);
    watch(access, packBits(builder_, isUnwritten));
    UnsetValues::markUse(
        builder_, tags,
        builder_.CreateICmpEQ(access.origin[Origin::memory], builder_.getInt64(globalSpace)),
        "is written to global memory");
  }

  void followUnset(ArrayRef<Checked> accesses) {
    Value* const always = builder_.getTrue();
    for (const Checked& access : accesses)
      UnsetValues::markUse(builder_, unset_->tagsOf(access.pointer), always,
                           "goes into an address");
    const Checked& first = accesses.front();
    const Checked& last = accesses.back();
    Instruction* instruction = first.instruction;
    if (accesses.size() == 2 && first.hasPrivateFlags && last.hasPrivateFlags) {
      privateFlags_->copy(builder_, last, placeOf(last), first, placeOf(first),
                          builder_.CreateAnd(isInsideVariable(first), isInsideVariable(last)));
    } else if (accesses.size() == 2) {
      writeTags(last, readTags(first));
    } else if (!first.writes()) {
      Value* tags = readTags(first);
      if (valueTypeOf(first)) unset_->setTags(instruction, tags);
    } else if (!first.reads()) {
      writeTags(first, valueTypeOf(first) ? unset_->tagsOf(first.written) : nullptr);
    } else {
      Value* before = readTags(first);
      if (first.hasPrivateFlags) writeTags(first, nullptr);
      const auto* update = dyn_cast<AtomicRMWInst>(instruction);
      if (update && update->getOperation() == AtomicRMWInst::Xchg)
        unset_->setTags(instruction, before);
      else
        UnsetValues::markUse(builder_, before, always, "is updated atomically");
      for (const Value* operand : drop_begin(instruction->operand_values()))
        UnsetValues::markUse(builder_, unset_->tagsOf(operand), always, "goes into an atomic");
    }
  }

  Value* areAllowed(const Guarded& accesses) {
    Value* isAllowed = builder_.getTrue();
    for (const Checked& access : accesses)
      isAllowed = builder_.CreateAnd(access.isAllowed, isAllowed);
    return isAllowed;
  }

  Value* isFaultless(const Checked& access) {
    Value* passes =
        builder_.CreateAnd(access.isAllowed, builder_.CreateNot(readsWriteOnly(access)));
    for (const auto [index, length] : access.subscripts)
      passes = builder_.CreateAnd(passes, builder_.CreateICmpULT(index, length));
    return passes;
  }

  // The faults that do not keep an access from being carried out.
  void markLesserFaults(const Checked& access) {
    StringRef name;
    if (nameOf(access)) getConstantStringInfo(nameOf(access), name);
    for (const auto [index, length] : access.subscripts)
      markFault(builder_, Fault::innerBounds,
                builder_.CreateAnd(builder_.CreateICmpUGE(index, length), access.isAllowed),
                {index, length}, name);
    markFault(builder_, Fault::writeOnly, readsWriteOnly(access), {}, name);
  }

  // The instructions lie next to each other.
  void guard(ArrayRef<Guarded> batch) {
    Instruction* first = batch.front().front().instruction;
    builder_.SetInsertPoint(first);
    Value* allPass = builder_.getTrue();
    for (const Guarded& accesses : batch)
      for (const Checked& access : accesses)
        allPass = builder_.CreateAnd(holdsInAllLanes(builder_, isFaultless(access)), allPass);

    // A packet whose lanes all pass makes the accesses with no mask.
    Instruction* usual = nullptr;
    Instruction* rare = nullptr;
    SplitBlockAndInsertIfThenElse(allPass, first, &usual, &rare, likely_);
    BasicBlock* after = first->getParent();
    SmallVector<Value*> rareResults;
    for (const Guarded& accesses : batch) {
      Instruction& instruction = *accesses.front().instruction;
      instruction.moveBefore(*usual->getParent(), usual->getIterator());
      rareResults.push_back(refuseOrRepeat(accesses, *rare));
    }
    builder_.SetInsertPoint(after->begin());
    for (const auto [accesses, rareResult] : zip(batch, rareResults)) {
      if (!rareResult) continue;
      Instruction* instruction = accesses.front().instruction;
      PHINode* result = builder_.CreatePHI(instruction->getType(), 2);
      result->addIncoming(instruction, usual->getParent());
      result->addIncoming(rareResult, rare->getParent());
      results_.emplace_back(instruction, result);
    }
  }

  // Returns the result, if there is one.
  Value* refuseOrRepeat(const Guarded& accesses, Instruction& before) {
    builder_.SetInsertPoint(&before);
    builder_.SetCurrentDebugLocation(accesses.front().instruction->getDebugLoc());
    for (const Checked& access : accesses) {
      markLesserFaults(access);
      SmallVector<Value*> arguments = describe(access);
      arguments.push_back(addressOf(access));
      calls_.callIf(builder_, builder_.CreateNot(access.isAllowed), refusedCall, access.site,
                    arguments);
    }
    const Checked& access = accesses.front();
    Instruction& instruction = *access.instruction;
    if (access.isAllowed == builder_.getTrue() || !valueTypeOf(access) || instruction.isAtomic())
      return repeatIf(builder_, areAllowed(accesses), instruction);
    return repeatInside(builder_, instruction, placeOf(access), limitOf(access),
                        access.isAligned ? access.alignment : Align());
  }

  void lowerMarks() {
    for (Instruction& mark : make_early_inc_range(instructions(kernel_))) {
      const StringRef name = markOf(mark);
      if (name.empty()) continue;
      Value* result = mark.getOperand(0);
      for (const DriverCall& function : {faultCall, loopCall, barrierCall, copyCall, waitCall}) {
        if (name != function.name) continue;
        builder_.SetInsertPoint(&mark);
        const SmallVector<Value*> arguments(drop_begin(cast<CallInst>(mark).args()));
        Constant* site = calls_.addSite(mark, {}, calls_.text(subjectOf(mark))).address;
        result = calls_.callIf(builder_, mark.getOperand(0), function, site, arguments);
      }
      if (!mark.use_empty()) mark.replaceAllUsesWith(result);
      mark.eraseFromParent();
    }
    for (Function& function : make_early_inc_range(*kernel_.getParent()))
      if (isPrimitive(function, Primitive::checkMark) && function.use_empty())
        function.eraseFromParent();
  }

  Function& kernel_;
  const KernelInfo& info_;
  Checks checks_;
  bool mayMeetRestrict_;
  CheckCalls calls_;
  Provenance provenance_;
  Sharing sharing_;
  DenseSet<const Instruction*> asyncCopies_;
  std::optional<PrivateFlags> privateFlags_;  // Both are there if uninitialised values are sought.
  std::optional<UnsetValues> unset_;
  LoopAnalyses analyses_;  // Of use only in prepare.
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
