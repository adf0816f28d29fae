#include "compiler/instrument/check_calls.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/emit/widen/packet_call.h"
#include "compiler/instrument/source_copies.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/launch_fields.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

StringRef functionAt(const DILocation& place) {
  return place.getScope()->getSubprogram()->getName();
}

// Clang gives a kernel an entry of the same name, which only calls its body.
const DILocation* callOf(const DILocation& place) {
  const DILocation* call = place.getInlinedAt();
  return call && !call->getInlinedAt() && functionAt(*call) == functionAt(place) ? nullptr : call;
}

}  // namespace

CheckCalls::CheckCalls(Function& kernel, const VariantKey& key, bool runsByGroup)
    : kernel_(kernel), key_(key), runsByGroup_(runsByGroup) {
  for (Table& table : tables_)
    table.standIn = new GlobalVariable(*kernel.getParent(), Type::getInt8Ty(kernel.getContext()),
                                       true, GlobalValue::ExternalLinkage, nullptr);
}

Constant* CheckCalls::text(StringRef contents) {
  Constant*& known = texts_[contents];
  if (!known)
    known =
        IRBuilder<>(kernel_.getContext()).CreateGlobalString(contents, "", 0, kernel_.getParent());
  return known;
}

StringRef CheckCalls::lineAt(const DILocation& location) {
  const auto [entry, isNew] = lines_.try_emplace(location.getFile());
  if (isNew) entry->second = linesOf(location.getSource().value_or(""), location.getFilename());
  return entry->second[location.getLine()];
}

Constant* CheckCalls::describe(const DILocation* place, const CheckSite& traits,
                               Constant* subject) {
  IRBuilder<> builder(kernel_.getContext());
  if (place && place->getLine() == 0) place = nullptr;
  const DIFile* file = place ? place->getFile() : nullptr;
  if (!fileTexts_.contains(file)) fileTexts_[file] = text(file ? textNotOnDisk(*file) : "");
  Constant* caller = callerAt(place ? callOf(*place) : nullptr);
  return ConstantStruct::getAnon(
      {text(place ? place->getFilename() : ""), text(place ? lineAt(*place) : ""), fileTexts_[file],
       text(place ? functionAt(*place) : ""),
       subject ? subject : ConstantPointerNull::get(builder.getPtrTy()), caller,
       builder.getInt32(place ? place->getLine() : 0),
       builder.getInt32(place ? place->getColumn() : 0), builder.getInt32(traits.index),
       builder.getInt32(to_underlying(traits.action)), builder.getInt32(traits.alignment),
       builder.getInt32(traits.elementBytes), builder.getInt8(traits.isTraced),
       builder.getInt8(traits.mayFollowAcquire), builder.getInt8(traits.mayPrecedeRelease),
       builder.getInt8(traits.isRestrict), builder.getInt8(traits.mayMeetRestrict),
       builder.getInt8(traits.isAsyncCopy), builder.getInt8(traits.mayMixSizes)});
}

Constant* CheckCalls::callerAt(const DILocation* place) {
  if (!place || place->getLine() == 0)
    return ConstantPointerNull::get(PointerType::getUnqual(kernel_.getContext()));
  if (Constant* known = callers_.lookup(place)) return known;
  Constant* site = describe(place, {}, nullptr);
  return callers_[place] = new GlobalVariable(*kernel_.getParent(), site->getType(), true,
                                              GlobalValue::PrivateLinkage, site, "caller");
}

CheckCalls::Site CheckCalls::addSite(const Instruction& at, CheckSite traits, Constant* subject) {
  IRBuilder<> builder(at.getContext());
  Table& table = tables_[traits.isTraced];
  traits.index = table.sites.size();
  table.sites.push_back(describe(at.getDebugLoc(), traits, subject));
  return {ConstantExpr::getGetElementPtr(builder.getInt8Ty(), table.standIn,
                                         builder.getInt64(traits.index * sizeof(CheckSite))),
          traits.index};
}

Value* CheckCalls::firstOfGroup(IRBuilder<>& builder) const {
  const LaunchFields launch(builder, itemParameter(kernel_, launchParameter), key_);
  Value* place = builder.getInt64(0);
  for (const unsigned i : {2, 1, 0}) {
    const unsigned which = (runsByGroup_ ? groupIdParameter : globalIdParameter) + i;
    Value* id = builder.CreateZExt(itemParameter(kernel_, which), builder.getInt64Ty());
    if (!runsByGroup_) id = builder.CreateSub(id, launch.globalOffset(i));
    Value* count = runsByGroup_ ? launch.groupCount(i) : launch.globalSize(i);
    place = builder.CreateAdd(builder.CreateMul(place, count), id);
  }
  return runsByGroup_ ? builder.CreateMul(place, launch.enqueuedGroupSize()) : place;
}

Value* CheckCalls::itemOf(IRBuilder<>& builder, Value* inGroup) const {
  Value* first = firstOfGroup(builder);
  return runsByGroup_ ? builder.CreateAdd(first, builder.CreateZExt(inGroup, first->getType()))
                      : first;
}

Value* CheckCalls::callIf(IRBuilder<>& builder, Value* condition, DriverCall function,
                          Constant* site, ArrayRef<Value*> arguments) {
  if (condition == builder.getFalse()) return builder.getInt64(0);
  SmallVector<Value*> all = {itemParameter(kernel_, launchParameter), site, firstOfGroup(builder),
                             builder.getInt64(0)};
  if (runsByGroup_) all.back() = itemParameter(kernel_, linearIdParameter);
  append_range(all, arguments);
  SmallVector<Type*> types;
  for (Value*& argument : all) {
    if (argument->getType()->isIntegerTy())
      argument = builder.CreateZExt(argument, builder.getInt64Ty());
    types.push_back(argument->getType());
  }
  Type* result = function.hasResult ? builder.getInt64Ty() : builder.getVoidTy();
  auto* callee =
      cast<Function>(kernel_.getParent()
                         ->getOrInsertFunction((nameOf(function.family) + function.name).str(),
                                               FunctionType::get(result, types, false))
                         .getCallee());
  // The kernel's own loads and stores stay free to move.
  callee->setOnlyAccessesInaccessibleMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  if (function.rows != 0) offerPacketForm(*callee, function.rows);
  CallInst* call = builder.CreateCall(callee, all);
  onlyIf(condition, *call);
  return call;
}

void CheckCalls::onlyIf(Value* condition, Instruction& instruction) {
  if (condition != ConstantInt::getTrue(kernel_.getContext()))
    conditions_.emplace_back(&instruction, condition);
}

Value* CheckCalls::ask(IRBuilder<>& builder, StringRef suffix, Type* result,
                       ArrayRef<Value*> arguments) {
  SmallVector<Value*> all = {itemParameter(kernel_, launchParameter)};
  append_range(all, arguments);
  const auto types = to_vector(map_range(all, std::mem_fn(&Value::getType)));
  auto* callee =
      cast<Function>(kernel_.getParent()
                         ->getOrInsertFunction((nameOf(Primitive::checkLookUp) + suffix).str(),
                                               FunctionType::get(result, types, false))
                         .getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  return builder.CreateCall(callee, all);
}

Value* CheckCalls::lookUp(IRBuilder<>& builder, Value* address) {
  return ask(builder, "", builder.getPtrTy(), address);
}

Value* CheckCalls::flagsOfLocal(Value* object, Value* bytes) {
  Value*& flags = localFlags_[object];
  if (flags) return flags;
  auto* size = dyn_cast<Instruction>(bytes);
  IRBuilder<> builder(size ? size->getNextNode() : &kernel_.getEntryBlock().front());
  Value* address = builder.CreatePtrToInt(object, builder.getInt64Ty());
  return flags = ask(builder, ".flags", builder.getPtrTy(localSpace),
                     {address, bytes, firstOfGroup(builder)});
}

void CheckCalls::finish() {
  MDNode* seldom = MDBuilder(kernel_.getContext()).createUnlikelyBranchWeights();
  // From the end, so that a split moves few instructions.
  for (const auto& [call, condition] : reverse(conditions_)) {
    BasicBlock* before = call->getParent();
    Instruction* end = SplitBlockAndInsertIfThen(
        condition, call, false, callsPrimitive(*call, Primitive::checkReport) ? seldom : nullptr);
    if (!call->use_empty()) {
      PHINode* result = IRBuilder<>(call).CreatePHI(call->getType(), 2);
      call->replaceAllUsesWith(result);
      result->addIncoming(call, end->getParent());
      result->addIncoming(Constant::getNullValue(call->getType()), before);
    }
    call->moveBefore(*end->getParent(), end->getIterator());
  }
  for (const auto& [standIn, sites] : tables_) {
    if (!sites.empty()) {
      auto* type = ArrayType::get(sites.front()->getType(), sites.size());
      standIn->replaceAllUsesWith(new GlobalVariable(*kernel_.getParent(), type, true,
                                                     GlobalValue::PrivateLinkage,
                                                     ConstantArray::get(type, sites), "sites"));
    }
    standIn->eraseFromParent();
  }
}

}  // namespace weft
