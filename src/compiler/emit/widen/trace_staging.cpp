#include "compiler/emit/widen/trace_staging.h"

#include <llvm/ADT/DepthFirstIterator.h>

#include "compiler/emit/widen/item_values.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/buffer_attributes.h"
#include "compiler/ir/group_state.h"
#include "compiler/ir/item_parameters.h"

namespace weft {

using namespace llvm;

namespace {

// These bound the time to compile.
constexpr unsigned mostBlocksOfItem = 128;
constexpr size_t mostStores = 8192;
constexpr size_t mostRecipes = 6;
// Longer work is better done in the plan's own packets.
constexpr size_t mostSteps = 24;

// How much of a copy lies ahead. A side that only ends the kernel has no store to local memory.
size_t accessesFrom(BasicBlock& start) {
  size_t count = 0;
  bool stores = false;
  for (const BasicBlock* block : depth_first(&start))
    for (const Instruction& instruction : make_filter_range(*block, isStagingAccess)) {
      ++count;
      stores |= isa<StoreInst>(instruction);
    }
  return stores ? count : 0;
}

int64_t bytesOf(const StagedElement& element) {
  const Instruction& store = *element.recipe->steps.back().operation;
  return store.getDataLayout().getTypeStoreSize(store.getOperand(0)->getType());
}

// Lists the steps of a stored value, each once.
class RecipeWriter {
 public:
  std::optional<Recipe::Operand> add(const ItemValue& value) {
    if (Value* const* shared = std::get_if<Value*>(&value)) return *shared;
    const Datum* const* datum = std::get_if<const Datum*>(&value);
    if (!datum) return std::nullopt;
    if (const auto known = steps_.find(*datum); known != steps_.end()) return known->second;
    if (++visits_ > mostSteps) return std::nullopt;
    Recipe::Step step{(*datum)->operation, {}};
    for (const ItemValue& operand : (*datum)->operands) {
      if (const auto* address = std::get_if<IndexSum>(&operand)) {
        locate(step, *address);
      } else if (const std::optional<Recipe::Operand> added = add(operand)) {
        step.operands.push_back(*added);
      } else {
        return std::nullopt;
      }
    }
    recipe.steps.push_back(std::move(step));
    return steps_[*datum] = recipe.steps.size() - 1;
  }

  Recipe recipe;
  SmallVector<IndexSum, 2> addresses;

 private:
  // The components of a pixel share an address, so that they can be loaded together.
  void locate(Recipe::Step& load, const IndexSum& address) {
    const auto isNear = [&](const IndexSum& known) {
      return known.root == address.root && known.terms == address.terms &&
             isInt<6>(address.minus(known).constant);
    };
    load.address = find_if(addresses, isNear) - addresses.begin();
    if (load.address == addresses.size()) addresses.push_back(address);
    load.offset = address.constant - addresses[load.address].constant;
  }

  SmallDenseMap<const Datum*, unsigned> steps_;
  size_t visits_ = 0;
};

class Tracer {
 public:
  Tracer(Function& region, IRBuilder<>& builder, Staging& staging)
      : region_(region), staging_(staging), values_(region, builder, staging.test) {}

  bool follow(unsigned workItem) {
    values_.start(workItem);
    BasicBlock* block = &region_.getEntryBlock();
    for (unsigned visits = 0; visits < mostBlocksOfItem; ++visits) {
      for (Instruction& instruction : *block)
        if (instruction.mayHaveSideEffects() && !perform(instruction)) return false;
      if (!values_.isUsable() || !staging_.test.isUsable()) return false;
      auto* branch = dyn_cast<BranchInst>(block->getTerminator());
      if (!branch) return isa<ReturnInst>(block->getTerminator());
      BasicBlock* next = successorOf(*branch);
      if (!next) return false;
      values_.enter(*next, *std::exchange(block, next));
    }
    return false;
  }

 private:
  BasicBlock* successorOf(BranchInst& branch) {
    if (branch.isUnconditional()) return branch.getSuccessor(0);
    const ItemValue condition = values_.whole(*branch.getCondition());
    Value* const* shared = std::get_if<Value*>(&condition);
    if (!shared) return nullptr;
    if (const auto* known = dyn_cast<ConstantInt>(*shared))
      return branch.getSuccessor(known->isZero());
    const auto [lead, isNew] = leads_.try_emplace(&branch);
    if (isNew)
      lead->second = accessesFrom(*branch.getSuccessor(0)) - accessesFrom(*branch.getSuccessor(1));
    if (lead->second == 0) return nullptr;
    staging_.test.requireTruth(**shared, lead->second > 0);
    return branch.getSuccessor(lead->second < 0);
  }

  bool perform(Instruction& effect) {
    if (const auto* call = dyn_cast<IntrinsicInst>(&effect)) {
      if (call->getIntrinsicID() != Intrinsic::prefetch) return false;
      prefetched_ = values_.sum(*call->getArgOperand(0));
      return true;
    }
    auto* store = dyn_cast<StoreInst>(&effect);
    if (!store || !store->isSimple() || ++stores_ > mostStores) return false;
    const bool setsState = setsGroupState(*store);
    if (!setsState && !is_contained({localSpace, laneSpace}, store->getPointerAddressSpace()))
      return false;
    const ItemValue value = values_.whole(*store->getValueOperand());
    const std::optional<IndexSum> address = values_.sum(*store->getPointerOperand());
    if (!address) return false;
    if (!setsState) return stage(*store, value, *address);
    Value* const* shared = std::get_if<Value*>(&value);
    return shared && (staging_.state[address->root] = *shared);
  }

  bool stage(const StoreInst& store, const ItemValue& value, const IndexSum& address) {
    RecipeWriter writer;
    const std::optional<Recipe::Operand> stored = writer.add(value);
    if (!stored) return false;
    writer.recipe.steps.push_back(
        {&store, {*stored}, static_cast<unsigned>(writer.addresses.size())});
    writer.addresses.push_back(address);
    if (!is_contained(staging_.recipes, writer.recipe)) staging_.recipes.push_back(writer.recipe);
    if (prefetched_ && prefetched_->root != writer.addresses[0].root) prefetched_.reset();
    return staging_.recipes.size() <= mostRecipes &&
           place({&*find(staging_.recipes, writer.recipe), std::move(writer.addresses),
                  std::exchange(prefetched_, {})});
  }

  // Scratch and each local argument share no byte. A pointer from before the barrier may lead into
  // either.
  bool isOwnObject(const Value& object) const {
    const auto* copy = dyn_cast<Argument>(&object);
    const Argument* parameter = copy ? region_.getArg(copy->getArgNo()) : nullptr;
    return parameter && (parameter == itemParameter(region_, scratchParameter) ||
                         bufferWith(bufferAttribute, parameter));
  }

  // The elements are later stored in another order, so it must be plain which of them overlap.
  bool place(StagedElement element) {
    const IndexSum& address = element.addresses.back();
    const Value* object = getUnderlyingObject(address.root);
    if (!isOwnObject(*object) || !isInt<32>(address.constant)) return false;
    std::map<int64_t, StagedElement>& elements = staging_.elements[object];
    if (!elements.empty()) {
      const IndexSum& other = elements.begin()->second.addresses.back();
      if (other.root != address.root || other.terms != address.terms) return false;
    }
    const int64_t offset = address.constant;
    auto next = elements.lower_bound(offset);
    if (next != elements.end() && next->first == offset &&
        bytesOf(next->second) == bytesOf(element))
      next = elements.erase(next);
    if (next != elements.end() && next->first < offset + bytesOf(element)) return false;
    if (next != elements.begin())
      if (const auto& [start, before] = *std::prev(next); start + bytesOf(before) > offset)
        return false;
    elements.emplace_hint(next, offset, std::move(element));
    return true;
  }

  Function& region_;
  Staging& staging_;
  ItemValues values_;
  // How many more accesses of the copy lie on a branch's first side than on its second.
  DenseMap<const BranchInst*, int64_t> leads_;
  std::optional<IndexSum> prefetched_;  // Since the last store.
  size_t stores_ = 0;
};

}  // namespace

bool isStagingAccess(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction))
    return store->getPointerAddressSpace() == localSpace;
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return load && is_contained({globalSpace, constantSpace}, load->getPointerAddressSpace());
}

bool Recipe::Step::operator==(const Step& other) const {
  return operands == other.operands && address == other.address && offset == other.offset &&
         operation->isSameOperationAs(other.operation) &&
         operation->hasSameSubclassOptionalData(other.operation);
}

std::optional<Staging> traceStaging(Function& region, unsigned workItems, IRBuilder<>& builder,
                                    function_ref<bool(const Staging&, unsigned)> goesOn) {
  const auto stages = [&](unsigned opcode) {
    return any_of(instructions(region), [&](const Instruction& instruction) {
      return instruction.getOpcode() == opcode && isStagingAccess(instruction);
    });
  };
  if (!stages(Instruction::Store) || !stages(Instruction::Load)) return std::nullopt;
  std::optional<Staging> staging(std::in_place);
  Tracer tracer(region, builder, *staging);
  for (unsigned workItem = 0; workItem < workItems; ++workItem)
    if (!tracer.follow(workItem) || !goesOn(*staging, workItem + 1)) return std::nullopt;
  return staging;
}

}  // namespace weft
