#include "compiler/checks/narrow_components.h"

#include "compiler/vectorize/wide_values.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// An element of `value`, or with no index the scalar `value` itself.
struct Source {
  Value* value;
  std::optional<unsigned> index;
};

Source sourceOf(Value* vector, unsigned index) {
  Value* before = nullptr;
  Value* inserted = nullptr;
  if (uint64_t place = 0;
      match(vector, m_InsertElt(m_Value(before), m_Value(inserted), m_ConstantInt(place))))
    return place == index ? Source{inserted} : sourceOf(before, index);
  const auto* shuffle = dyn_cast<ShuffleVectorInst>(vector);
  if (!shuffle) return {vector, index};
  const int picked = shuffle->getMaskValue(index);
  if (picked < 0) return {PoisonValue::get(vector->getType()->getScalarType())};
  const unsigned count = elementCount(shuffle->getOperand(0)->getType());
  return sourceOf(shuffle->getOperand(picked / count), picked % count);
}

// Whether `value` is what the store's address still holds.
bool isUnchanged(const Value* value, const StoreInst& store) {
  const auto* load = dyn_cast<LoadInst>(value);
  return load && load->getPointerOperand() == store.getPointerOperand() &&
         load->getParent() == store.getParent() &&
         std::none_of(std::next(load->getIterator()), store.getIterator(),
                      [](const Instruction& between) { return between.mayWriteToMemory(); });
}

void narrowStore(StoreInst& store) {
  Value* vector = store.getValueOperand();
  IRBuilder<> builder(&store);
  const auto storeAt = [&](Value* index, Value* element) {
    builder.CreateStore(element,
                        builder.CreateGEP(element->getType(), store.getPointerOperand(), index));
  };
  if (auto* insertion = dyn_cast<InsertElementInst>(vector);
      insertion && isUnchanged(insertion->getOperand(0), store)) {
    storeAt(insertion->getOperand(2), insertion->getOperand(1));
  } else {
    SmallVector<std::pair<unsigned, Source>> changed;
    bool keepsSome = false;
    for (unsigned i = 0; i < elementCount(vector->getType()); ++i) {
      const Source source = sourceOf(vector, i);
      const bool isKept = source.index == i && isUnchanged(source.value, store);
      keepsSome |= isKept;
      if (!isKept && !isa<PoisonValue>(source.value)) changed.emplace_back(i, source);
    }
    if (!keepsSome) return;
    for (const auto& [i, source] : changed)
      storeAt(builder.getInt32(i), source.index
                                       ? builder.CreateExtractElement(source.value, *source.index)
                                       : source.value);
  }
  store.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(vector);
}

// Adds the elements of `vector` that are used. False if they are not known.
bool findUsed(const Value& vector, std::set<unsigned>& used) {
  return all_of(vector.users(), [&](const User* user) {
    if (uint64_t index = 0; match(user, m_ExtractElt(m_Value(), m_ConstantInt(index)))) {
      used.insert(index);
      return true;
    }
    const auto* shuffle = dyn_cast<ShuffleVectorInst>(user);
    if (!shuffle || !isa<UndefValue>(shuffle->getOperand(1))) return false;
    // A vector of three is loaded as one of four.
    if (shuffle->isIdentityWithExtract() && elementCount(shuffle->getType()) == 3)
      return findUsed(*shuffle, used);
    used.insert(shuffle->getShuffleMask().begin(), shuffle->getShuffleMask().end());
    return true;
  });
}

void narrowLoad(LoadInst& load) {
  const unsigned count = elementCount(load.getType());
  // `vloadn` means its whole vector, and is known by an alignment no greater than an element's.
  if (load.getAlign().value() * 8 <= load.getType()->getScalarSizeInBits()) return;
  std::set<unsigned> used;
  if (!findUsed(load, used) || 2 * used.size() > count) return;
  IRBuilder<> builder(&load);
  Type* type = load.getType()->getScalarType();
  Value* vector = PoisonValue::get(load.getType());
  for (const unsigned i : used)
    if (i < count)
      vector = builder.CreateInsertElement(
          vector,
          builder.CreateLoad(type, builder.CreateConstGEP1_32(type, load.getPointerOperand(), i)),
          i);
  load.replaceAllUsesWith(vector);
  load.eraseFromParent();
}

template <class Access>
SmallVector<Access*> vectorAccesses(Function& function) {
  SmallVector<Access*> accesses;
  for (Instruction& instruction : instructions(function))
    if (auto* access = dyn_cast<Access>(&instruction);
        access && access->isSimple() && getLoadStoreType(access)->isVectorTy() &&
        getLoadStoreType(access)->getScalarSizeInBits() >= 8)
      accesses.push_back(access);
  return accesses;
}

}  // namespace

void narrowComponentAccesses(Function& function) {
  for (StoreInst* store : vectorAccesses<StoreInst>(function)) narrowStore(*store);
  for (LoadInst* load : vectorAccesses<LoadInst>(function)) narrowLoad(*load);
}

}  // namespace weft
