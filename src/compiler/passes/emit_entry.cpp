#include "compiler/passes/emit_entry.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/launch_fields.h"
#include "compiler/passes/remove_unused.h"
#include "compiler/vectorize/region_code.h"

namespace weft {

using namespace llvm;

namespace {

enum EntryParameter : unsigned { argumentsOfEntry, launchOfEntry, boxOfEntry, scratchOfEntry };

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

class EntryBuilder {
 public:
  EntryBuilder(const Regions& regions, const KernelInfo& info, const Plan& plan,
               const VariantKey& key, CpuLevel level)
      : regions_(regions),
        info_(info),
        plan_(plan),
        key_(key),
        first_(*regions.regions[0].function),
        entry_(declareEntry(*first_.getParent(), info)),
        builder_(newBlock("entry")),
        launch_(builder_, entry_.getArg(launchOfEntry), key),
        vectorizer_(level) {}

  void run(uint64_t scratchBytes) {
    for (Type* type : regions_.state) state_.push_back(builder_.CreateAlloca(type));
    Value* localArguments = builder_.CreateInBoundsPtrAdd(entry_.getArg(scratchOfEntry),
                                                          builder_.getInt64(scratchBytes));
    const unsigned firstArgument = first_.arg_size() - itemParameterCount - info_.arguments.size();
    for (auto [i, argument] : enumerate(info_.arguments))
      parameters_.push_back(
          unpack(argument, first_.getArg(firstArgument + i)->getType(), localArguments));
    for (unsigned i = 0; i < itemParameterCount; ++i)
      parameters_.push_back(Constant::getNullValue(itemParameter(first_, i)->getType()));
    item(launchParameter) = entry_.getArg(launchOfEntry);
    item(scratchParameter) = entry_.getArg(scratchOfEntry);
    item(scratchEndParameter) = builder_.CreatePtrAdd(localArguments, launch_.localArgumentBytes());

    if (plan_.runsByGroup) {
      forEachGroup(2);
    } else {
      forEachItem();
    }
    builder_.CreateRetVoid();
    for (CallInst* call : calls_) {
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
  }

 private:
  BasicBlock* newBlock(const Twine& name) {
    return BasicBlock::Create(entry_.getContext(), name, &entry_);
  }

  Value*& item(unsigned which) { return parameters_[info_.arguments.size() + which]; }

  Value* read(EntryParameter block, size_t offset, Type* type) {
    Value* address = builder_.CreateInBoundsPtrAdd(entry_.getArg(block), builder_.getInt64(offset));
    return builder_.CreateAlignedLoad(type, address, commonAlignment(Align(8), offset));
  }

  Value* unpack(const ArgumentInfo& argument, Type* type, Value* localArguments) {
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

  // The box's bounds in one dimension, in the type of an id.
  std::pair<Value*, Value*> bounds(unsigned dimension, Value* offset) {
    const auto bound = [&](size_t field) {
      Value* count = read(boxOfEntry, field + dimension * sizeof(size_t), builder_.getInt64Ty());
      return builder_.CreateTrunc(builder_.CreateAdd(count, offset),
                                  item(globalIdParameter)->getType());
    };
    Value* begin = bound(offsetof(Box, begin));
    return {begin, bound(offsetof(Box, end))};
  }

  static Constant* constantLike(const Value* value, uint64_t number) {
    return ConstantInt::get(value->getType(), number);
  }

  // Runs at least once. The body also gets the distance to the end, which cannot wrap.
  void loop(const Twine& name, Value* begin, Value* end, unsigned step,
            function_ref<void(Value* index, Value* left)> body,
            function_ref<Value*(Value* next)> isNeeded = nullptr) {
    Value* count = builder_.CreateSub(end, begin);
    if (const auto* known = dyn_cast<ConstantInt>(count); known && known->getValue().ule(step))
      return body(begin, count);
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = newBlock(name + ".loop");
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    PHINode* index = builder_.CreatePHI(begin->getType(), 2, name);
    Value* left = builder_.CreateSub(end, index);
    body(index, left);
    Value* next = builder_.CreateAdd(index, constantLike(index, step), "", key_.hasSmallIds,
                                     key_.hasSmallIds);
    index->addIncoming(begin, before);
    index->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = newBlock(name + ".done");
    Value* goesOn = key_.hasSmallIds ? builder_.CreateICmpSLT(next, end)
                                     : builder_.CreateICmpUGT(left, constantLike(left, step));
    builder_.CreateCondBr(isNeeded ? builder_.CreateAnd(goesOn, isNeeded(next)) : goesOn, header,
                          after);
    builder_.SetInsertPoint(after);
  }

  Value* atMost(Value* value, unsigned limit) {
    return builder_.CreateSelect(builder_.CreateICmpULT(value, constantLike(value, limit)), value,
                                 constantLike(value, limit));
  }

  // The lanes whose row or column, by `place`, is among the first `count`.
  Value* firstLanes(Value* count, unsigned limit, function_ref<unsigned(unsigned)> place) {
    SmallVector<uint32_t, 32> places;
    for (unsigned lane = 0; lane < plan_.fallbackLayout.lanes(); ++lane)
      places.push_back(place(lane));
    count = builder_.CreateTrunc(atMost(count, limit), builder_.getInt32Ty());
    return builder_.CreateICmpSLT(ConstantDataVector::get(entry_.getContext(), places),
                                  builder_.CreateVectorSplat(places.size(), count));
  }

  Value* call(Function& function, ArrayRef<Value*> state, Value* mask = nullptr) {
    SmallVector<Value*> arguments(state);
    arguments.append(parameters_);
    if (arguments.size() < function.arg_size()) arguments.push_back(mask);
    return calls_.emplace_back(builder_.CreateCall(&function, arguments));
  }

  // Tries the fast code if the packet is whole, and falls back where that does not finish it.
  void runPacket(const RegionCode& code, ArrayRef<Value*> state, Value* isWhole,
                 function_ref<void()> fallBack) {
    if (!code.fast) return fallBack();
    if (!code.fallback) {
      call(*code.fast, state);
      return;
    }
    BasicBlock* fast = newBlock("fast");
    BasicBlock* slow = newBlock("fallback");
    BasicBlock* done = newBlock("packet.done");
    MDNode* likely = MDBuilder(entry_.getContext()).createBranchWeights(16, 1);
    builder_.CreateCondBr(isWhole, fast, slow, likely);
    builder_.SetInsertPoint(fast);
    Value* finished = call(*code.fast, state);
    builder_.CreateCondBr(finished->getType()->isVoidTy() ? builder_.getTrue() : finished, done,
                          slow, likely);
    builder_.SetInsertPoint(slow);
    fallBack();
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
  }

  void forEachItem() {
    const RegionCode code = vectorizeRegion(vectorizer_, first_, plan_, key_, true);
    const auto along = [&](unsigned axis, unsigned step, function_ref<void(Value*, Value*)> body) {
      const unsigned dimension = plan_.dimensions[axis];
      const auto [begin, end] = itemBounds_[dimension];
      loop("id" + Twine(dimension), begin, end, step, [&](Value* id, Value* left) {
        item(globalIdParameter + dimension) = id;
        body(id, left);
      });
    };
    for (unsigned i = 0; i < 3; ++i) itemBounds_[i] = bounds(i, launch_.globalOffset(i));
    const Layout layout = plan_.layout;
    along(2, 1, [&](Value*, Value*) {
      along(1, layout.rows, [&](Value* row, Value* rowsLeft) {
        along(0, layout.columns, [&](Value* column, Value* columnsLeft) {
          Value* isWhole =
              builder_.CreateICmpUGE(columnsLeft, constantLike(column, layout.columns));
          if (layout.rows > 1)
            isWhole = builder_.CreateAnd(
                isWhole, builder_.CreateICmpUGE(rowsLeft, constantLike(row, layout.rows)));
          runPacket(code, {}, isWhole,
                    [&] { fallBackByRows(*code.fallback, rowsLeft, columnsLeft); });
        });
      });
    });
  }

  void fallBackByRows(Function& fallback, Value* rowsLeft, Value* columnsLeft) {
    Value*& column = item(globalIdParameter + plan_.dimensions[0]);
    Value*& row = item(globalIdParameter + plan_.dimensions[1]);
    const auto within = [&](Value*& id, Value* left, unsigned size, unsigned step,
                            function_ref<void(Value*)> body) {
      if (size == step) return body(left);
      loop("part", id, builder_.CreateAdd(id, atMost(left, size)), step,
           [&](Value* partId, Value* partLeft) {
             id = partId;
             body(partLeft);
           });
    };
    const Layout part = plan_.fallbackLayout;
    within(row, rowsLeft, plan_.layout.rows, part.rows, [&](Value* rows) {
      within(column, columnsLeft, plan_.layout.columns, part.columns, [&](Value* columns) {
        Value* mask =
            firstLanes(columns, part.columns, [&](unsigned lane) { return lane % part.columns; });
        if (part.rows > 1)
          mask = builder_.CreateAnd(mask, firstLanes(rows, part.rows, [&](unsigned lane) {
                                      return lane / part.columns;
                                    }));
        call(fallback, {}, mask);
      });
    });
  }

  void forEachGroup(int dimension) {
    if (dimension < 0) return runGroup();
    const auto [begin, end] = bounds(dimension, builder_.getInt64(0));
    loop("group" + Twine(dimension), begin, end, 1, [&](Value* id, Value*) {
      item(groupIdParameter + dimension) = id;
      forEachGroup(dimension - 1);
    });
  }

  void runGroup() {
    SmallVector<BasicBlock*> starts;
    for (const Region& region : regions_.regions)
      starts.push_back(newBlock(region.function->getName()));
    BasicBlock* end = newBlock("group.done");
    for (AllocaInst* variable : state_)
      builder_.CreateStore(UndefValue::get(variable->getAllocatedType()), variable);
    builder_.CreateBr(starts[0]);
    for (auto [region, start] : zip(regions_.regions, starts)) {
      builder_.SetInsertPoint(start);
      builder_.CreateStore(builder_.getInt32(0), state_[nextRegionState]);
      forEachPacket(region);
      const auto target = [&](unsigned index) { return index ? starts[index] : end; };
      SwitchInst* choice =
          builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), state_[nextRegionState]),
                                target(region.successors.empty() ? 0 : region.successors[0]));
      for (const unsigned index :
           ArrayRef(region.successors).drop_front(!region.successors.empty()))
        choice->addCase(builder_.getInt32(index), target(index));
    }
    builder_.SetInsertPoint(end);
  }

  void forEachPacket(const Region& region) {
    // Later packets still need the incoming values, so those are read before any packet runs.
    SmallVector<Value*> state;
    for (const unsigned input : region.inputs)
      state.push_back(builder_.CreateLoad(regions_.state[input], state_[input]));
    for (const unsigned output : region.outputs) state.push_back(state_[output]);

    const RegionCode code =
        vectorizeRegion(vectorizer_, *region.function, plan_, key_, regions_.regions.size() == 1);
    const unsigned lanes = plan_.layout.lanes();
    Value* size = builder_.CreateTrunc(launch_.groupSize(), builder_.getInt32Ty());
    if (region.opening)
      calls_.push_back(builder_.CreateCall(region.opening, {item(scratchParameter), size}));
    Value* zero = builder_.getInt32(0);
    builder_.CreateStore(builder_.getInt32(INT32_MAX), state_[boundState]);
    const auto isNeeded = [&](Value* id) {
      return builder_.CreateICmpSLT(id,
                                    builder_.CreateLoad(builder_.getInt32Ty(), state_[boundState]));
    };
    const unsigned partLanes = plan_.fallbackLayout.lanes();
    const bool isAlwaysWhole = !hasPartialPackets(plan_, lanes, key_);
    const auto runParts = [&](Value* first, Value* left) {
      Value* count =
          isAlwaysWhole || partLanes == lanes ? builder_.getInt32(lanes) : atMost(left, lanes);
      loop(
          "lane", zero, count, partLanes,
          [&](Value* lane, Value*) {
            item(laneParameter) = lane;
            item(linearIdParameter) = builder_.CreateNSWAdd(first, lane);
            call(*code.fallback, state,
                 firstLanes(builder_.CreateSub(left, lane), partLanes, std::identity()));
          },
          [&](Value* lane) { return isNeeded(builder_.CreateNSWAdd(first, lane)); });
    };
    loop(
        "linear.id", zero, size, lanes,
        [&](Value* first, Value* left) {
          item(linearIdParameter) = first;
          item(packetParameter) = builder_.CreateLShr(first, Log2_32(lanes));
          item(laneParameter) = zero;
          Value* isWhole = isAlwaysWhole ? builder_.getTrue()
                                         : builder_.CreateICmpUGE(left, builder_.getInt32(lanes));
          runPacket(code, state, isWhole, [&] { runParts(first, left); });
        },
        isNeeded);
  }

  const Regions& regions_;
  const KernelInfo& info_;
  const Plan& plan_;
  const VariantKey& key_;
  Function& first_;
  Function& entry_;
  IRBuilder<> builder_;
  LaunchFields launch_;
  Vectorizer vectorizer_;
  SmallVector<AllocaInst*> state_;
  SmallVector<Value*> parameters_;  // The kernel's, for the packet that is being called.
  std::array<std::pair<Value*, Value*>, 3> itemBounds_;
  SmallVector<CallInst*> calls_;
};

}  // namespace

void emitEntry(const Regions& regions, const KernelInfo& info, const Plan& plan,
               const VariantKey& key, uint64_t scratchBytes, CpuLevel level) {
  Module& module = *regions.regions[0].function->getParent();
  EntryBuilder(regions, info, plan, key, level).run(scratchBytes);
  removeUnused(module);
}

}  // namespace weft
