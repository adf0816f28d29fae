#include "compiler/lower/component_stores.h"

#include <llvm/ADT/SmallBitVector.h>

#include <set>

#include "compiler/analysis/stored_vectors.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/wide_values.h"
#include "compiler/lower/separate_merged_stores.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr StringLiteral componentMark = "weft.component";

// An element of `value`, or with no index the scalar `value` itself.
struct Source {
  Value* value;
  std::optional<unsigned> index;
};

// Looks through insertions and shuffles, but not into `last`.
Source sourceOf(Value* vector, unsigned index, const Value* last) {
  if (vector == last) return {vector, index};
  Value* before = nullptr;
  Value* inserted = nullptr;
  if (uint64_t place = 0;
      match(vector, m_InsertElt(m_Value(before), m_Value(inserted), m_ConstantInt(place))))
    return place == index ? Source{inserted} : sourceOf(before, index, last);
  const auto* shuffle = dyn_cast<ShuffleVectorInst>(vector);
  if (!shuffle) return {vector, index};
  const int picked = shuffle->getMaskValue(index);
  if (picked < 0) return {PoisonValue::get(vector->getType()->getScalarType())};
  const unsigned count = elementCount(shuffle->getOperand(0)->getType());
  return sourceOf(shuffle->getOperand(picked / count), picked % count, last);
}

// A store of a vector that may leave some of its components as they are.
struct ComponentStore {
  StoreInst* store;
  Value* replaced;
  SmallBitVector mayKeep;
  SmallBitVector mayChange;
};

void classify(ComponentStore& found, unsigned component) {
  SmallSetVector<Value*, 4> vectors;
  vectors.insert(found.store->getValueOperand());
  for (size_t done = 0; done != vectors.size();) {
    const auto [value, index] = sourceOf(vectors[done++], component, found.replaced);
    if (index == component && value == found.replaced) {
      found.mayKeep.set(component);
    } else if (index == component && isa<PHINode, SelectInst>(value)) {
      for (Value* choice : drop_begin(cast<User>(value)->operand_values(), isa<SelectInst>(value)))
        vectors.insert(choice);
    } else {
      found.mayChange.set(component);
      if (index == component && isa<InsertElementInst>(value))
        vectors.insert(cast<User>(value)->getOperand(0));
    }
  }
}

std::optional<ComponentStore> asComponentStore(Instruction& instruction) {
  auto* store = dyn_cast<StoreInst>(&instruction);
  Value* replaced = store && isVectorAccess(*store) ? findReplaced(*store) : nullptr;
  if (!replaced) return std::nullopt;
  const unsigned count = elementCount(replaced->getType());
  ComponentStore found{store, replaced, SmallBitVector(count), SmallBitVector(count)};
  for (unsigned component = 0; component < count; ++component) classify(found, component);
  return found.mayKeep.any() ? std::optional(found) : std::nullopt;
}

class Narrower {
 public:
  explicit Narrower(const ComponentStore& found)
      : found_(found), store_(*found.store), vector_(store_.getValueOperand()), builder_(&store_) {}

  void run() {
    Value* element = nullptr;
    Value* index = nullptr;
    if (match(vector_, m_InsertElt(m_Specific(found_.replaced), m_Value(element), m_Value(index))))
      return storeAt(builder_.CreateZExtOrTrunc(index, builder_.getInt64Ty()), element);
    const SmallBitVector changes = found_.mayChange & ~found_.mayKeep;
    for (unsigned first = 0; first < changes.size();) {
      unsigned end = first + 1;
      if (changes[first]) {
        while (end < changes.size() && changes[end]) ++end;
        storeAt(builder_.getInt64(first), components(first, end));
      } else if (found_.mayChange[first]) {
        storeIfChanged(first);
      }
      first = end;
    }
  }

 private:
  Value* components(unsigned first, unsigned end) {
    if (end == first + 1) {
      const auto [value, index] = sourceOf(vector_, first, found_.replaced);
      return index ? builder_.CreateExtractElement(value, *index) : value;
    }
    Value* part =
        PoisonValue::get(FixedVectorType::get(vector_->getType()->getScalarType(), end - first));
    for (unsigned i = first; i < end; ++i)
      part = builder_.CreateInsertElement(part, components(i, i + 1), i - first);
    return part;
  }

  void storeAt(Value* index, Value* value) {
    Type* type = vector_->getType()->getScalarType();
    builder_.CreateAlignedStore(
        value, builder_.CreateInBoundsGEP(type, store_.getPointerOperand(), index),
        commonAlignment(store_.getAlign(), type->getScalarSizeInBits() / 8), store_.isVolatile());
  }

  // In optimised SPIR-V, one store may stand for assignments on several paths.
  void storeIfChanged(unsigned component) {
    Value* value = components(component, component + 1);
    Type* bits = builder_.getIntNTy(value->getType()->getScalarSizeInBits());
    Value* before =
        builder_.CreateBitCast(builder_.CreateExtractElement(found_.replaced, component), bits);
    Value* differs = builder_.CreateICmpNE(builder_.CreateBitCast(value, bits), before);
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(differs, store_.getIterator(), false));
    storeAt(builder_.getInt64(component), value);
    builder_.SetInsertPoint(&store_);
  }

  const ComponentStore& found_;
  StoreInst& store_;
  Value* vector_;
  IRBuilder<> builder_;
};

// A vector of three is loaded as one of four.
bool dropsPadding(const Value& value) {
  const auto* shuffle = dyn_cast<ShuffleVectorInst>(&value);
  return shuffle && shuffle->isIdentityWithExtract() && elementCount(shuffle->getType()) == 3;
}

// `vloadn` means its whole vector, and is known by an alignment no greater than an element's.
bool isVload(const LoadInst& load) {
  return load.getAlign().value() * 8 <= load.getType()->getScalarSizeInBits();
}

// Adds the elements of `vector` that are used. False if they are not known.
bool findUsed(const Value& vector, std::set<unsigned>& used) {
  return all_of(vector.users(), [&](const User* user) {
    if (uint64_t index = 0; match(user, m_ExtractElt(m_Value(), m_ConstantInt(index)))) {
      used.insert(index);
      return true;
    }
    const auto* shuffle = dyn_cast<ShuffleVectorInst>(user);
    if (!shuffle || !isa<Constant>(shuffle->getOperand(1))) return false;
    if (dropsPadding(*shuffle)) return findUsed(*shuffle, used);
    used.insert(shuffle->getShuffleMask().begin(), shuffle->getShuffleMask().end());
    return true;
  });
}

void narrowLoad(LoadInst& load) {
  const unsigned count = elementCount(load.getType());
  std::set<unsigned> used;
  if (isVload(load) || !findUsed(load, used) || 2 * used.size() > count) return;
  IRBuilder<> builder(&load);
  Type* type = load.getType()->getScalarType();
  Value* vector = PoisonValue::get(load.getType());
  for (const unsigned i : used) {
    if (i >= count) continue;
    Value* address = builder.CreateConstInBoundsGEP1_32(type, load.getPointerOperand(), i);
    vector = builder.CreateInsertElement(vector,
                                         builder.CreateLoad(type, address, load.isVolatile()), i);
  }
  load.replaceAllUsesWith(vector);
  load.eraseFromParent();
}

// For `v[i][k]`. The index may be computed after the vector is loaded, so the load moves down.
void narrowIndexedLoad(ExtractElementInst& read) {
  Value* vector = read.getVectorOperand();
  if (!vector->hasOneUse() || isa<Constant>(read.getIndexOperand())) return;
  auto* load =
      dyn_cast<LoadInst>(dropsPadding(*vector) ? cast<User>(vector)->getOperand(0) : vector);
  if (!load || !load->hasOneUse() || !isVectorAccess(*load) || isVload(*load) ||
      !isInMemory(load, load->getPointerOperand(), read))
    return;
  IRBuilder<> builder(&read);
  builder.SetCurrentDebugLocation(load->getDebugLoc());
  Value* index = builder.CreateZExtOrTrunc(read.getIndexOperand(), builder.getInt64Ty());
  Value* address = builder.CreateInBoundsGEP(read.getType(), load->getPointerOperand(), index);
  read.replaceAllUsesWith(builder.CreateLoad(read.getType(), address, load->isVolatile()));
  read.eraseFromParent();
  if (vector != load) cast<Instruction>(vector)->eraseFromParent();
  load->eraseFromParent();
}

// Also narrows the loads for whose address `isWanted` holds.
void narrow(Function& function, ArrayRef<ComponentStore> stores,
            function_ref<bool(const Value*)> isWanted) {
  SmallVector<WeakTrackingVH> unused;
  for (const ComponentStore& found : stores) {
    Narrower(found).run();
    unused.emplace_back(found.store->getValueOperand());
    found.store->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* load = dyn_cast<LoadInst>(&instruction);
        load && isVectorAccess(*load) && isWanted(load->getPointerOperand()))
      narrowLoad(*load);
}

// Clang computes an address again each time that the source spells it out.
bool areEqual(const Value* a, const Value* b, unsigned depth = 0) {
  if (a == b) return true;
  const auto* first = dyn_cast<Instruction>(a);
  const auto* second = dyn_cast<Instruction>(b);
  return first && second && depth < 10 && first->isSameOperationAs(second) &&
         !isa<PHINode, AllocaInst>(first) && !first->mayReadOrWriteMemory() &&
         all_of(
             zip(first->operands(), second->operands()),
             [&](const auto& pair) {
               return areEqual(std::get<0>(pair), std::get<1>(pair), depth + 1);
             });
}

// Adds the marked stores of `block` that have to be narrowed. A work-item that assigns to every
// component, and does not synchronise in between, has the vector to itself.
void findPartialStores(BasicBlock& block, SmallVectorImpl<ComponentStore>& partial) {
  size_t firstOpen = partial.size();
  for (Instruction& instruction : block) {
    if (instruction.isAtomic() || instruction.isVolatile() ||
        (isa<CallInst>(instruction) && mayWrite(instruction)))
      firstOpen = partial.size();
    const std::optional<ComponentStore> found =
        instruction.hasMetadata(componentMark) ? asComponentStore(instruction) : std::nullopt;
    if (!found) continue;
    partial.push_back(*found);
    firstOpen = std::max(firstOpen, partial.size() - std::min<size_t>(partial.size(), 64));
    const auto isSibling = [&](const ComponentStore& other) {
      return other.replaced->getType() == found->replaced->getType() &&
             areEqual(other.store->getPointerOperand(), found->store->getPointerOperand());
    };
    SmallBitVector kept = found->mayKeep;
    for (const ComponentStore& other : make_filter_range(drop_begin(partial, firstOpen), isSibling))
      kept &= other.mayKeep;
    if (kept.none())
      partial.erase(std::remove_if(partial.begin() + firstOpen, partial.end(), isSibling),
                    partial.end());
  }
}

}  // namespace

void markComponentStores(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration()) separateMergedStores(function);
    for (Instruction& instruction : instructions(function))
      if (auto* store = dyn_cast<StoreInst>(&instruction);
          store && store->getPointerAddressSpace() != privateSpace && asComponentStore(*store))
        store->setMetadata(componentMark, MDNode::get(module.getContext(), {}));
  }
}

void narrowComponentStores(Module& module) {
  for (Function& function : module) {
    SmallVector<ComponentStore> stores;
    for (BasicBlock& block : function) findPartialStores(block, stores);
    if (stores.empty()) continue;
    // A wide load would have to wait for a narrow store before it to reach the cache.
    SmallPtrSet<const Value*, 8> addresses;
    for (const ComponentStore& found : stores) addresses.insert(found.store->getPointerOperand());
    narrow(function, stores, [&](const Value* address) { return addresses.contains(address); });
  }
}

void narrowComponentAccesses(Function& function) {
  SmallVector<ComponentStore> stores;
  for (Instruction& instruction : instructions(function))
    if (const std::optional<ComponentStore> found = asComponentStore(instruction))
      stores.push_back(*found);
  narrow(function, stores, [](const Value*) { return true; });
  for (BasicBlock& block : function)
    for (Instruction& instruction : make_early_inc_range(block))
      if (auto* read = dyn_cast<ExtractElementInst>(&instruction)) narrowIndexedLoad(*read);
}

}  // namespace weft
