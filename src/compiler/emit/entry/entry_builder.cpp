#include "compiler/emit/entry/entry_builder.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/emit/entry/emit_entry.h"
#include "compiler/target/instruction_set.h"

namespace weft {

using namespace llvm;

namespace {

Function& declareEntry(Module& module, const KernelInfo& info) {
  LLVMContext& context = module.getContext();
  const SmallVector<Type*> pointers(4, PointerType::get(context, 0));
  Function& entry = *Function::Create(FunctionType::get(Type::getVoidTy(context), pointers, false),
                                      Function::ExternalLinkage, entryName, module);
  entry.setDoesNotThrow();
  for (Argument& parameter : entry.args()) parameter.addAttr(Attribute::NoAlias);
  entry.addDereferenceableParamAttr(argumentsOfEntry, info.argumentBytes);
  entry.addDereferenceableParamAttr(launchOfEntry, sizeof(Launch));
  for (const unsigned aligned : {argumentsOfEntry, scratchOfEntry})
    entry.addParamAttr(aligned, Attribute::getWithAlignment(context, Align(limits::alignment)));
  entry.addParamAttr(launchOfEntry, Attribute::getWithAlignment(context, Align(alignof(Launch))));
  return entry;
}

Constant* constantLike(const Value* value, uint64_t number) {
  return ConstantInt::get(value->getType(), number);
}

}  // namespace

EntryBuilder::EntryBuilder(Function& region, const KernelInfo& info, const Plan& plan,
                           const VariantKey& key, uint64_t scratchBytes)
    : plan_(plan),
      key_(key),
      entry_(declareEntry(*region.getParent(), info)),
      builder_(newBlock("entry")),
      launch_(builder_, entry_.getArg(launchOfEntry), key),
      firstItemParameter_(info.arguments.size()) {
  Value* localArguments =
      builder_.CreateInBoundsPtrAdd(entry_.getArg(scratchOfEntry), builder_.getInt64(scratchBytes));
  const unsigned firstArgument = region.arg_size() - itemParameterCount - info.arguments.size();
  for (auto [i, argument] : enumerate(info.arguments))
    parameters_.push_back(
        unpack(argument, region.getArg(firstArgument + i)->getType(), localArguments));
  for (unsigned i = 0; i < itemParameterCount; ++i)
    parameters_.push_back(Constant::getNullValue(itemParameter(region, i)->getType()));
  item(launchParameter) = entry_.getArg(launchOfEntry);
  item(scratchParameter) = entry_.getArg(scratchOfEntry);
  item(scratchEndParameter) = builder_.CreatePtrAdd(localArguments, launch_.localArgumentBytes());
}

BasicBlock* EntryBuilder::newBlock(const Twine& name) {
  return BasicBlock::Create(entry_.getContext(), name, &entry_);
}

Value* EntryBuilder::read(unsigned parameter, size_t offset, Type* type) {
  Value* address =
      builder_.CreateInBoundsPtrAdd(entry_.getArg(parameter), builder_.getInt64(offset));
  return builder_.CreateAlignedLoad(type, address, commonAlignment(Align(8), offset));
}

Value* EntryBuilder::unpack(const ArgumentInfo& argument, Type* type, Value* localArguments) {
  if (argument.kind == ArgumentKind::localPointer) {
    Value* offset = read(argumentsOfEntry, argument.offset, builder_.getInt64Ty());
    return builder_.CreateAddrSpaceCast(builder_.CreateInBoundsPtrAdd(localArguments, offset),
                                        type);
  }
  const bool isStruct = argument.kind == ArgumentKind::value && type->isPointerTy();
  if (!isStruct && argument.kind != ArgumentKind::image)
    return read(argumentsOfEntry, argument.offset, type);
  return builder_.CreateAddrSpaceCast(
      builder_.CreateInBoundsPtrAdd(entry_.getArg(argumentsOfEntry),
                                    builder_.getInt64(argument.offset)),
      type);
}

EntryBuilder::Range EntryBuilder::boxRange(unsigned dimension, Value* offset, unsigned step) {
  const auto bound = [&](size_t field) {
    Value* count = read(boxOfEntry, field + dimension * sizeof(size_t), builder_.getInt64Ty());
    return builder_.CreateTrunc(builder_.CreateAdd(count, offset),
                                item(globalIdParameter)->getType());
  };
  return {bound(offsetof(Box, begin)), bound(offsetof(Box, end)), step};
}

Value* EntryBuilder::next(Position position, Range range, Value*& goesOn) {
  Value* step = constantLike(position.id, range.step);
  Value* id = builder_.CreateAdd(position.id, step, "", key_.hasSmallIds, key_.hasSmallIds);
  goesOn = key_.hasSmallIds ? builder_.CreateICmpSLT(id, range.end)
                            : builder_.CreateICmpUGT(position.left, step);
  return id;
}

void EntryBuilder::loop(const Twine& name, Range range, function_ref<void(Position)> body,
                        function_ref<Value*(Value*)> isNeeded) {
  Value* count = builder_.CreateSub(range.end, range.begin);
  if (const auto* known = dyn_cast<ConstantInt>(count); known && known->getValue().ule(range.step))
    return body({range.begin, count});
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* header = newBlock(name + ".loop");
  builder_.CreateBr(header);
  builder_.SetInsertPoint(header);
  PHINode* id = builder_.CreatePHI(range.begin->getType(), 2, name);
  const Position position = {id, builder_.CreateSub(range.end, id)};
  body(position);
  Value* goesOn = nullptr;
  Value* nextId = next(position, range, goesOn);
  id->addIncoming(range.begin, before);
  id->addIncoming(nextId, builder_.GetInsertBlock());
  BasicBlock* after = newBlock(name + ".done");
  builder_.CreateCondBr(isNeeded ? builder_.CreateAnd(goesOn, isNeeded(nextId)) : goesOn, header,
                        after);
  builder_.SetInsertPoint(after);
}

void EntryBuilder::loopOverAll(ArrayRef<Range> ranges,
                               function_ref<void(ArrayRef<Position>)> body) {
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* header = newBlock("outer.loop");
  builder_.CreateBr(header);
  builder_.SetInsertPoint(header);
  SmallVector<Position, 3> positions;
  for (const Range& range : ranges)
    positions.push_back({builder_.CreatePHI(range.begin->getType(), 2)});
  for (auto [position, range] : zip(positions, ranges))
    position.left = builder_.CreateSub(range.end, position.id);
  body(positions);

  Value* hasMoved = builder_.getFalse();
  for (auto [position, range] : zip(positions, ranges)) {
    Value* goesOn = nullptr;
    Value* id = next(position, range, goesOn);
    id = builder_.CreateSelect(hasMoved, position.id,
                               builder_.CreateSelect(goesOn, id, range.begin));
    hasMoved = builder_.CreateOr(goesOn, hasMoved);
    cast<PHINode>(position.id)->addIncoming(range.begin, before);
    cast<PHINode>(position.id)->addIncoming(id, builder_.GetInsertBlock());
  }
  BasicBlock* after = newBlock("outer.done");
  builder_.CreateCondBr(hasMoved, header, after);
  builder_.SetInsertPoint(after);
}

Value* EntryBuilder::isAtLeast(Value* value, unsigned limit) {
  return builder_.CreateICmpUGE(value, constantLike(value, limit));
}

Value* EntryBuilder::atMost(Value* value, unsigned limit) {
  return builder_.CreateSelect(isAtLeast(value, limit), constantLike(value, limit), value);
}

Value* EntryBuilder::firstLanes(Value* count, unsigned limit,
                                function_ref<unsigned(unsigned)> place) {
  SmallVector<uint32_t, 32> places;
  for (unsigned lane = 0; lane < plan_.fallbackLayout.lanes(); ++lane)
    places.push_back(place(lane));
  count = builder_.CreateTrunc(atMost(count, limit), builder_.getInt32Ty());
  return builder_.CreateICmpSLT(ConstantDataVector::get(entry_.getContext(), places),
                                builder_.CreateVectorSplat(places.size(), count));
}

Value* EntryBuilder::call(Function& function, ArrayRef<Value*> arguments) {
  return calls_.emplace_back(builder_.CreateCall(&function, arguments));
}

Value* EntryBuilder::callRegion(Function& function, ArrayRef<Value*> state, Value* mask) {
  SmallVector<Value*> arguments(state);
  arguments.append(parameters_);
  if (arguments.size() < function.arg_size()) arguments.push_back(mask);
  return call(function, arguments);
}

void EntryBuilder::runPacket(const RegionCode& code, ArrayRef<Value*> state, Value* isWhole,
                             function_ref<void()> fallBack) {
  if (!code.fast) return fallBack();
  if (!code.fallback) {
    callRegion(*code.fast, state);
    return;
  }
  BasicBlock* fast = newBlock("fast");
  BasicBlock* slow = newBlock("fallback");
  BasicBlock* done = newBlock("packet.done");
  MDNode* likely = MDBuilder(entry_.getContext()).createBranchWeights(16, 1);
  builder_.CreateCondBr(isWhole, fast, slow, likely);
  builder_.SetInsertPoint(fast);
  Value* finished = callRegion(*code.fast, state);
  builder_.CreateCondBr(finished->getType()->isVoidTy() ? builder_.getTrue() : finished, done, slow,
                        likely);
  builder_.SetInsertPoint(slow);
  fallBack();
  builder_.CreateBr(done);
  builder_.SetInsertPoint(done);
}

void EntryBuilder::finish() {
  if (key_.streamableBuffers != 0) fenceStreamedStores(builder_);
  builder_.CreateRetVoid();
  for (CallInst* call : calls_) {
    InlineFunctionInfo info;
    InlineFunction(*call, info);
  }
}

}  // namespace weft
