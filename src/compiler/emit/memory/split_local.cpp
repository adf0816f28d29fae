#include "compiler/emit/memory/split_local.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/analysis/code_summary.h"
#include "compiler/emit/memory/place_local.h"
#include "compiler/emit/memory/spread_access.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/variable_size.h"
#include "compiler/versions/llvm.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// A load or a store that stays within one vector of the array.
struct Access {
  Instruction* instruction = nullptr;
  OffsetTerms terms;  // In bytes.
  APInt constant{64, 0};
};

struct VectorArray {
  GlobalVariable* variable;
  unsigned vectorBytes;
  unsigned componentBytes;
  std::vector<Access> accesses;

  int64_t placeInVector(const Access& access) const {
    return access.constant.getSExtValue() & (vectorBytes - 1);
  }

  bool canSpread(const Access& access) const {
    Instruction& instruction = *access.instruction;
    Type* type = getLoadStoreType(&instruction);
    if (instruction.isVolatile() || instruction.isAtomic() ||
        (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy()))
      return false;
    const uint64_t bits = type->getPrimitiveSizeInBits();
    return bits % (8 * componentBytes) == 0 && placeInVector(access) % componentBytes == 0 &&
           placeInVector(access) + bits / 8 <= vectorBytes &&
           all_of(access.terms,
                  [&](const auto& term) { return term.second.srem(vectorBytes) == 0; });
  }

  // False if the pointer, which lies at `offset`, has a use that the new layout would break.
  bool collect(Value& pointer, const Access& offset, const Function& kernel) {
    return all_of(pointer.uses(), [&](const Use& use) {
      Access next = offset;
      next.instruction = dyn_cast<Instruction>(use.getUser());
      if (!next.instruction || next.instruction->getFunction() != &kernel) return false;
      if (auto* gep = dyn_cast<GetElementPtrInst>(next.instruction))
        return gep->collectOffset(kernel.getDataLayout(), 64, next.terms, next.constant) &&
               collect(*gep, next, kernel);
      if (getLoadStorePointerOperand(next.instruction) != &pointer || !canSpread(next))
        return false;
      accesses.push_back(std::move(next));
      return true;
    });
  }
};

std::optional<VectorArray> asVectorArray(GlobalVariable& variable, const Function& kernel) {
  Type* element = variable.getValueType();
  while (element->isArrayTy()) element = element->getArrayElementType();
  if (variable.getAddressSpace() != localSpace || !element->isVectorTy()) return std::nullopt;
  const unsigned vectorBytes = kernel.getDataLayout().getTypeAllocSize(element);
  const unsigned componentBytes = element->getScalarSizeInBits() / 8;
  if (componentBytes < 4 || !isPowerOf2_32(vectorBytes)) return std::nullopt;
  convertUsersOfConstantsToInstructions({&variable});
  VectorArray array = {&variable, vectorBytes, componentBytes, {}};
  if (!array.collect(variable, {}, kernel)) return std::nullopt;
  return array;
}

// The transpositions that planes save, less those that they add. A whole vector that is only passed
// on needs none as it is, and one at a scattered address becomes several gathers or scatters.
float gainOf(Instruction& access, const Stride& stride, unsigned vectorBytes) {
  constexpr float scatteredLoss = 3;
  if (stride.isZero()) return 0;
  const bool isWhole = getLoadStoreType(&access)->getPrimitiveSizeInBits() > 4 * vectorBytes;
  if (!stride.isConstant() || stride.bytes != vectorBytes) return isWhole ? -scatteredLoss : 0;
  const bool isCopy = isa<LoadInst>(access) ? all_of(access.users(), IsaPred<StoreInst>)
                                            : isa<LoadInst>(access.getOperand(0));
  return isWhole && isCopy ? -1 : 1;
}

bool gainsFromPlanes(const VectorArray& array, const CodeSummary& summary, const LoopInfo& loops) {
  constexpr float unknownTrips = 16;
  float gain = 0;
  for (const Access& access : array.accesses) {
    Instruction& instruction = *access.instruction;
    float runs = 1;
    for (Loop* loop = loops.getLoopFor(instruction.getParent()); loop;
         loop = loop->getParentLoop()) {
      const LoopSummary known = summary.loops.lookup(loop->getHeader());
      runs *= known.kind == LoopSummary::Trips::constant ? known.trips : unknownTrips;
    }
    gain += runs * gainOf(instruction, summary.accesses.lookup(&instruction).alongId[0],
                          array.vectorBytes);
  }
  return gain > 0;
}

void moveToPlanes(const VectorArray& array) {
  const int64_t components = array.vectorBytes / array.componentBytes;
  int64_t planeBytes = bytesOf(*array.variable) / components;
  // Otherwise the components of a vector would crowd into one or two sets of the cache.
  if (planeBytes % 2048 == 0) planeBytes += limits::cacheLine;
  GlobalVariable& planes = addLocalBeside(*array.variable, planeBytes * components);
  array.variable->replaceAllUsesWith(&planes);
  array.variable->eraseFromParent();
  SmallVector<WeakTrackingVH> oldPointers;
  SmallVector<Value*> starts;
  // An index may itself be loaded from the array, so every address is made before a load goes.
  for (const Access& access : array.accesses) {
    IRBuilder<> builder(access.instruction);
    Value* start = &planes;
    for (const auto& [term, factor] : access.terms) {
      Type* step = ArrayType::get(builder.getInt8Ty(), array.componentBytes);
      Value* vectors = builder.CreateMul(builder.CreateSExtOrTrunc(term, builder.getInt64Ty()),
                                         builder.getInt(factor.sdiv(array.vectorBytes)));
      start = builder.CreateGEP(step, start, vectors);
    }
    const int64_t place = array.placeInVector(access);
    starts.push_back(builder.CreatePtrAdd(
        start, builder.getInt64((access.constant.getSExtValue() - place) / components +
                                place / array.componentBytes * planeBytes)));
    oldPointers.push_back(getLoadStorePointerOperand(access.instruction));
  }
  for (const auto& [access, start] : zip(array.accesses, starts))
    spreadAccess(*access.instruction, start, array.componentBytes, planeBytes);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(oldPointers);
}

}  // namespace

void splitLocalVectors(Function& kernel) {
  for (GlobalVariable& variable : make_early_inc_range(kernel.getParent()->globals()))
    if (const std::optional<VectorArray> array = asVectorArray(variable, kernel);
        array && gainsFromPlanes(*array, summarize(kernel), LoopInfo(DominatorTree(kernel))))
      moveToPlanes(*array);
}

}  // namespace weft
