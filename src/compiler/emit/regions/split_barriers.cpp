#include "compiler/emit/regions/split_barriers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/analysis/shape_rules.h"
#include "compiler/analysis/shared_code.h"
#include "compiler/emit/regions/crossing_values.h"
#include "compiler/emit/regions/make_resumable.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// Where each region starts: the entry, and then the block after each barrier.
std::vector<BasicBlock*> cutAtBarriers(Function& kernel, SmallVector<Function*>& prologues) {
  SmallVector<CallInst*> barriers;
  for (Instruction& instruction : instructions(kernel))
    if (isBarrier(instruction)) barriers.push_back(cast<CallInst>(&instruction));
  std::vector<BasicBlock*> starts = {&kernel.getEntryBlock()};
  for (CallInst* barrier : barriers) {
    starts.push_back(barrier->getParent()->splitBasicBlock(barrier, "after.barrier"));
    prologues.push_back(barrier->arg_empty() ? nullptr : cast<Function>(barrier->getArgOperand(0)));
    barrier->eraseFromParent();
  }
  return starts;
}

// The fallback may have run a packet in parts before the barrier, and the fast form as one after
// it.
ShapeOptions packetOptions(Function& kernel, const Plan& plan, const VariantKey& key) {
  ShapeOptions options = shapeOptions(kernel, plan, plan.layout, key);
  options.runsInParts = plan.fallbackLayout != plan.layout;
  return options;
}

// Those that need no code for the whole group.
void stopAtBarriers(Function& kernel) {
  for (Instruction& barrier : make_early_inc_range(instructions(kernel)))
    if (callsPrimitive(barrier, Primitive::barrier) && cast<CallInst>(barrier).arg_empty()) {
      addBarrierStop(barrier);
      barrier.eraseFromParent();
    }
}

class Splitter {
 public:
  Splitter(Function& kernel, std::vector<BasicBlock*> starts, const Plan& plan,
           const VariantKey& key, ScratchLayout& scratch)
      : kernel_(kernel),
        starts_(std::move(starts)),
        groupShapes_(kernel, shapeOptionsBetweenBarriers(kernel)),
        crossing_(ArrayRef(starts_).drop_front(), groupShapes_),
        capacity_(alignTo(key.groupCapacity, plan.layout.lanes())),
        scratch_(scratch),
        builder_(kernel.getContext()) {
    for (auto [index, start] : drop_begin(enumerate(starts_))) regionAt_[start] = index;
    if (plan.layout.lanes() > 1) packetShapes_.emplace(kernel, packetOptions(kernel, plan, key));
    // The specification wants every work-item at a barrier, but GPUs let some return before it.
    if (!all_of(starts_,
                [&](BasicBlock* start) { return groupShapes_.schedule().hasAllLanes(*start); }))
      aliveFlags_ = scratch.reserve(capacity_ * sizeof(uint32_t), Align(4));
    result_.state.assign(2, builder_.getInt32Ty());
  }

  Regions run() {
    for (BasicBlock* start : starts_) result_.regions.push_back(extract(*start));
    return std::move(result_);
  }

 private:
  // The barrier that `block` ends in, as the region after it; zero if there is none.
  unsigned regionAfter(const BasicBlock& block) const {
    return regionAt_.lookup(block.getSingleSuccessor());
  }

  SetVector<BasicBlock*> blocksFrom(BasicBlock& start) const {
    SetVector<BasicBlock*> blocks;
    blocks.insert(&start);
    for (size_t i = 0; i < blocks.size(); ++i)
      if (!regionAfter(*blocks[i])) insertAll(blocks, successors(blocks[i]));
    return blocks;
  }

  // What the region may have changed by the time that it reaches the barrier that ends `block`.
  SmallVector<Instruction*> toSave(const BasicBlock& block) const {
    SmallVector<Instruction*> values;
    for (Instruction* value : crossing_.into(block.getSingleSuccessor()))
      if (crossing_.of(value) != Crossing::recomputed && blocks_.contains(value->getParent()))
        values.push_back(value);
    return values;
  }

  unsigned stateOf(Instruction* value) {
    const auto [entry, isNew] = stateIndices_.try_emplace(value, result_.state.size());
    if (isNew) result_.state.push_back(value->getType());
    return entry->second;
  }

  Region declare(BasicBlock& start) {
    Region region{};
    for (Instruction* value : crossing_.into(&start))
      if (crossing_.of(value) == Crossing::keptOnce) region.inputs.push_back(stateOf(value));
    SetVector<unsigned> outputs;
    SetVector<unsigned> successors;
    outputs.insert(nextRegionState);
    outputs.insert(boundState);
    for (const BasicBlock* block : blocks_) {
      if (regionAfter(*block) || succ_empty(block)) successors.insert(regionAfter(*block));
      for (Instruction* value : toSave(*block))
        if (crossing_.of(value) == Crossing::keptOnce) outputs.insert(stateOf(value));
    }
    if (aliveFlags_) successors.insert(0);
    region.outputs.assign(outputs.begin(), outputs.end());
    region.successors.assign(successors.begin(), successors.end());

    SmallVector<Type*> types;
    for (const unsigned input : region.inputs) types.push_back(result_.state[input]);
    types.append(outputs.size(), builder_.getPtrTy());
    const unsigned first = types.size();
    append_range(types, kernel_.getFunctionType()->params());
    region.function = Function::Create(
        FunctionType::get(builder_.getVoidTy(), types, false), Function::InternalLinkage,
        "region" + Twine(result_.regions.size()), kernel_.getParent());
    for (Argument& parameter : kernel_.args()) {
      Argument* copy = region.function->getArg(first + parameter.getArgNo());
      AttrBuilder attributes(kernel_.getContext(), attributesOf(parameter));
      copy->addAttrs(attributes);
      copy->setName(parameter.getName());
      copies_[&parameter] = copy;
    }
    return region;
  }

  Region extract(BasicBlock& start) {
    blocks_ = blocksFrom(start);
    copies_.clear();
    Region region = declare(start);
    BasicBlock* resume = restore(region, start);
    SmallVector<std::pair<Instruction*, Value*>> changed;
    for (Instruction* value : crossing_.into(&start))
      if (blocks_.contains(value->getParent())) changed.emplace_back(value, copies_[value]);

    SmallVector<BasicBlock*> copies;
    for (BasicBlock* block : blocks_) {
      BasicBlock* copy = copies.emplace_back(CloneBasicBlock(block, copies_, "", region.function));
      copies_[block] = copy;
      for (PHINode& phi : copy->phis())
        phi.removeIncomingValueIf(
            [&](unsigned i) { return !blocks_.contains(phi.getIncomingBlock(i)); });
      if (regionAfter(*block) || succ_empty(block)) leave(region, *block, *copy);
    }
    remapInstructionsInBlocks(copies, copies_);
    BranchInst::Create(copies[0], resume);
    for (auto [value, restored] : changed)
      merge(*cast<Instruction>(copies_[value]), restored, resume);
    return region;
  }

  bool onlyPassesThrough(Instruction& value) const {
    return !blocks_.contains(value.getParent()) && none_of(value.users(), [&](User* user) {
      return blocks_.contains(cast<Instruction>(user)->getParent());
    });
  }

  // Brings back what crosses the barrier before `start`. Returns the block that it ends in.
  BasicBlock* restore(const Region& region, const BasicBlock& start) {
    const auto newBlock = [&](StringRef name) {
      return BasicBlock::Create(kernel_.getContext(), name, region.function);
    };
    builder_.SetInsertPoint(newBlock("restore"));
    if (aliveFlags_ && !start.isEntryBlock()) {
      Value* flag =
          builder_.CreateLoad(builder_.getInt32Ty(), itemSlot(*aliveFlags_, builder_.getInt32Ty()));
      BasicBlock* alive = newBlock("alive");
      BasicBlock* gone = newBlock("gone");
      builder_.CreateCondBr(builder_.CreateIsNotNull(flag), alive, gone);
      ReturnInst::Create(kernel_.getContext(), gone);
      builder_.SetInsertPoint(alive);
    }
    Argument* input = region.function->arg_begin();
    for (Instruction* value : crossing_.into(&start)) {
      Value* restored = nullptr;
      switch (crossing_.of(value)) {
        case Crossing::keptOnce: restored = input++; break;
        case Crossing::keptPerItem:
          if (onlyPassesThrough(*value)) continue;
          restored = load(*value);
          break;
        case Crossing::recomputed:
          restored = builder_.Insert(value->clone(), value->getName());
          RemapInstruction(cast<Instruction>(restored), copies_, RF_NoModuleLevelChanges);
      }
      copies_[value] = restored;
    }
    return builder_.GetInsertBlock();
  }

  // Whether it only passes on values that its array has held since before the region.
  bool isInPlace(Instruction& value) const {
    auto* phi = dyn_cast<PHINode>(&value);
    return phi && all_of(phi->incoming_values(), [&](Use& use) {
             auto* incoming = dyn_cast<Instruction>(use);
             return !blocks_.contains(phi->getIncomingBlock(use)) ||
                    (incoming && !blocks_.contains(incoming->getParent()) &&
                     crossing_.ownerOf(incoming) == crossing_.ownerOf(phi));
           });
  }

  void leave(const Region& region, const BasicBlock& original, BasicBlock& copy) {
    copy.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&copy);
    const unsigned next = regionAfter(original);
    if (aliveFlags_ && (!next || blocks_[0]->isEntryBlock()))
      builder_.CreateStore(builder_.getInt32(next != 0),
                           itemSlot(*aliveFlags_, builder_.getInt32Ty()));
    // Poison replaces the old state, so that no packet's result depends on the packet before it.
    if (next || !aliveFlags_)
      for (const unsigned state : drop_begin(region.outputs, 2))
        builder_.CreateStore(PoisonValue::get(result_.state[state]), region.output(state));
    for (Instruction* value : toSave(original)) {
      if (crossing_.of(value) == Crossing::keptOnce) {
        builder_.CreateStore(value, region.output(stateOf(value)));
      } else if (!isInPlace(*value)) {
        Value* stored = builder_.CreateSExt(value, slotType(*value));
        builder_.CreateStore(stored, itemSlot(*value));
      }
    }
    if (next || !aliveFlags_)
      builder_.CreateStore(builder_.getInt32(next), region.output(nextRegionState));
    builder_.CreateRetVoid();
  }

  // In a loop, a value may come from before the barrier or from this region.
  static void merge(Instruction& fresh, Value* restored, BasicBlock* resume) {
    SSAUpdater updater;
    updater.Initialize(fresh.getType(), fresh.getName());
    updater.AddAvailableValue(resume, restored);
    updater.AddAvailableValue(fresh.getParent(), &fresh);
    rewriteLaterUses(fresh, updater);
  }

  // A truth value is kept as the full word that a vector comparison gives.
  static Type* slotType(const Value& value) {
    Type* type = value.getType();
    return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32) : type;
  }

  Value* itemSlot(uint64_t offset, Type* type) {
    Value* id = itemParameter(*builder_.GetInsertBlock()->getParent(), linearIdParameter);
    Value* array = scratchAddress(builder_, offset, laneSpace);
    return builder_.CreateInBoundsGEP(type, array, builder_.CreateZExt(id, builder_.getInt64Ty()));
  }

  Value* itemSlot(const Instruction& value) {
    Type* type = slotType(value);
    const DataLayout& layout = kernel_.getDataLayout();
    const auto [entry, isNew] = offsets_.try_emplace(crossing_.ownerOf(&value));
    if (isNew)
      entry->second = scratch_.reserve(capacity_ * layout.getTypeAllocSize(type),
                                       layout.getPrefTypeAlign(type));
    return itemSlot(entry->second, type);
  }

  Value* load(const Instruction& value) {
    LoadInst* loaded = builder_.CreateLoad(slotType(value), itemSlot(value));
    if (packetShapes_ && !aliveFlags_) markShape(*loaded, packetShapes_->of(&value));
    return builder_.CreateTrunc(loaded, value.getType());
  }

  Function& kernel_;
  std::vector<BasicBlock*> starts_;
  DenseMap<const BasicBlock*, unsigned> regionAt_;
  ShapeAnalysis groupShapes_;
  std::optional<ShapeAnalysis> packetShapes_;
  CrossingValues crossing_;
  uint64_t capacity_;
  ScratchLayout& scratch_;
  std::optional<uint64_t> aliveFlags_;
  DenseMap<const Instruction*, uint64_t> offsets_;
  DenseMap<const Instruction*, unsigned> stateIndices_;
  Regions result_;

  // Of the region that is being extracted.
  SetVector<BasicBlock*> blocks_;
  ValueToValueMapTy copies_;
  IRBuilder<> builder_;
};

}  // namespace

Regions splitAtBarriers(Function& kernel, const Plan& plan, const VariantKey& key,
                        ScratchLayout& scratch) {
  SharedCode shared = findSharedCode(kernel);
  // A packet might stop at an added barrier with a lock that another is waiting for.
  if (plan.yields && (shared.isExcessive || !shared.cuts.empty())) {
    stopAtBarriers(kernel);
    shared = {};
  }
  SmallVector<Function*> prologues = {nullptr};
  std::vector<BasicBlock*> starts = cutAtBarriers(kernel, prologues);
  if (starts.size() == 1) {
    kernel.setName("region0");
    kernel.setLinkage(Function::InternalLinkage);
    return {{{&kernel, {}, {}, {0}}}, std::vector<Type*>(2, Type::getInt32Ty(kernel.getContext()))};
  }
  for (BasicBlock* block : shared.cuts)
    starts.push_back(block->splitBasicBlock(block->getFirstNonPHIIt(), "after.cut"));
  prologues.resize(starts.size());
  Regions regions = Splitter(kernel, std::move(starts), plan, key, scratch).run();
  for (auto [region, prologue] : zip(regions.regions, prologues)) region.prologue = prologue;
  kernel.eraseFromParent();
  return regions;
}

}  // namespace weft
