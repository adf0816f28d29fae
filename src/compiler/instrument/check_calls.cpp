#include "compiler/instrument/check_calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/instrument/source_copies.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/launch_fields.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

// A file's embedded source is all the text around it, in which #line may renumber and rename.
DenseMap<uint64_t, StringRef> linesOf(const DIFile& file) {
  DenseMap<uint64_t, StringRef> lines;
  unsigned number = 1;
  bool isInFile = true;
  for (const StringRef line : split(file.getSource().value_or(""), '\n')) {
    StringRef rest = line.ltrim();
    const bool isDirective = rest.consume_front("#");
    rest = rest.ltrim();
    rest.consume_front("line");
    rest = rest.ltrim();
    if (isDirective && !rest.consumeInteger(10, number)) {
      if (rest.contains('"'))
        isInFile = file.getFilename().ends_with(rest.split('"').second.split('"').first);
    } else {
      if (isInFile) lines[number] = line.rtrim();
      ++number;
    }
  }
  return lines;
}

}  // namespace

CheckCalls::CheckCalls(Function& kernel, const VariantKey& key, bool runsByGroup)
    : kernel_(kernel),
      key_(key),
      runsByGroup_(runsByGroup),
      table_(new GlobalVariable(*kernel.getParent(), Type::getInt8Ty(kernel.getContext()), true,
                                GlobalValue::ExternalLinkage, nullptr)) {}

Constant* CheckCalls::text(StringRef contents) {
  Constant*& known = texts_[contents];
  if (!known)
    known =
        IRBuilder<>(kernel_.getContext()).CreateGlobalString(contents, "", 0, kernel_.getParent());
  return known;
}

StringRef CheckCalls::lineAt(const DILocation& location) {
  const auto [entry, isNew] = lines_.try_emplace(location.getFile());
  if (isNew) entry->second = linesOf(*location.getFile());
  return entry->second.lookup(location.getLine());
}

Constant* CheckCalls::addSite(const Instruction& at, CheckSite::Action action, Align alignment,
                              Synchronizing around) {
  IRBuilder<> builder(at.getContext());
  const DILocation* place = at.getDebugLoc();
  if (place && place->getLine() == 0) place = nullptr;
  const size_t index = sites_.size();
  sites_.push_back(ConstantStruct::getAnon(
      {text(place ? place->getFilename() : ""), text(place ? lineAt(*place) : ""),
       text(place ? textNotOnDisk(*place->getFile()) : ""),
       builder.getInt32(place ? place->getLine() : 0),
       builder.getInt32(place ? place->getColumn() : 0), builder.getInt32(index),
       builder.getInt32(to_underlying(action)), builder.getInt32(alignment.value()),
       builder.getInt8(around.mayFollowAcquire), builder.getInt8(around.mayPrecedeRelease)}));
  return ConstantExpr::getGetElementPtr(builder.getInt8Ty(), table_,
                                        builder.getInt64(index * sizeof(CheckSite)));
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

void CheckCalls::call(IRBuilder<>& builder, StringRef function, Constant* site,
                      ArrayRef<Value*> arguments) {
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
  auto* callee = cast<Function>(
      kernel_.getParent()
          ->getOrInsertFunction(function, FunctionType::get(builder.getVoidTy(), types, false))
          .getCallee());
  // The kernel's own loads and stores stay free to move.
  callee->setOnlyAccessesInaccessibleMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  builder.CreateCall(callee, all);
}

Value* CheckCalls::lookUp(IRBuilder<>& builder, Value* address) {
  auto* callee =
      cast<Function>(kernel_.getParent()
                         ->getOrInsertFunction(nameOf(Primitive::checkLookUp), builder.getPtrTy(),
                                               builder.getPtrTy(), address->getType())
                         .getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  return builder.CreateCall(callee, {itemParameter(kernel_, launchParameter), address});
}

void CheckCalls::finish() {
  if (!sites_.empty()) {
    auto* type = ArrayType::get(sites_.front()->getType(), sites_.size());
    table_->replaceAllUsesWith(new GlobalVariable(*kernel_.getParent(), type, true,
                                                  GlobalValue::PrivateLinkage,
                                                  ConstantArray::get(type, sites_), "sites"));
  }
  table_->eraseFromParent();
}

}  // namespace weft
