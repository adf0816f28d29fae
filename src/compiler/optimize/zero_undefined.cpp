#include "compiler/optimize/zero_undefined.h"

namespace weft {

using namespace llvm;

namespace {

// `constant` with zeros for the parts that are `undef`, and on request for those that are `poison`.
Constant* withZeros(Constant* constant, bool replacesPoison) {
  Type* type = constant->getType();
  if (isa<UndefValue>(constant)) {
    const bool stays = type->isTargetExtTy() || (isa<PoisonValue>(constant) && !replacesPoison);
    return stays ? constant : Constant::getNullValue(type);
  }
  if (!isa<ConstantAggregate>(constant)) return constant;
  SmallVector<Constant*> parts;
  for (Value* part : constant->operand_values())
    parts.push_back(withZeros(cast<Constant>(part), replacesPoison));
  if (auto* structure = dyn_cast<StructType>(type)) return ConstantStruct::get(structure, parts);
  if (auto* array = dyn_cast<ArrayType>(type)) return ConstantArray::get(array, parts);
  return ConstantVector::get(parts);
}

bool zeroOperand(Use& use, bool replacesPoison) {
  if (!isa<UndefValue, ConstantAggregate>(use)) return false;
  Constant* zeroed = withZeros(cast<Constant>(use), replacesPoison);
  if (zeroed == use) return false;
  use = zeroed;
  return true;
}

// Whether a use only passes elements on, to a vector that is looked at in its turn.
bool rearranges(const Use& use) {
  const User* user = use.getUser();
  return isa<ShuffleVectorInst>(user) || (isa<InsertElementInst>(user) && use.getOperandNo() == 0 &&
                                          isa<ConstantInt>(user->getOperand(2)));
}

// Clang stores a vector of three as one of four, but from such a variable it reads only three.
bool fillsVariableOfThree(const Use& use) {
  const auto* store = dyn_cast<StoreInst>(use.getUser());
  const auto* variable = store ? dyn_cast<AllocaInst>(store->getPointerOperand()) : nullptr;
  const auto* type = variable ? dyn_cast<FixedVectorType>(variable->getAllocatedType()) : nullptr;
  const auto* padding = dyn_cast<ShuffleVectorInst>(use);
  return type && type->getNumElements() == 3 && padding &&
         padding->getOperand(0)->getType() == type;
}

void zeroOpenElements(Instruction& vector) {
  const auto showsElements = [](const Use& use) {
    return !rearranges(use) && !fillsVariableOfThree(use);
  };
  if (none_of(vector.uses(), showsElements)) return;
  const int count = cast<FixedVectorType>(vector.getType())->getNumElements();
  SmallVector<int> sources;
  for (int i = 0; i < count; ++i)
    sources.push_back(isa_and_nonnull<UndefValue>(findScalarElement(&vector, i)) ? count + i : i);
  if (ShuffleVectorInst::isIdentityMask(sources, count) && sources[0] == 0) return;
  Value* filled =
      IRBuilder<>(vector.getNextNode())
          .CreateShuffleVector(&vector, Constant::getNullValue(vector.getType()), sources);
  vector.replaceUsesWithIf(filled, showsElements);
}

}  // namespace

void zeroUnspecifiedValues(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    for (Use& use : instruction.operands())
      if (!rearranges(use)) zeroOperand(use, /*replacesPoison=*/true);
    if (isa<ShuffleVectorInst, InsertElementInst>(instruction)) zeroOpenElements(instruction);
  }
}

PreservedAnalyses ZeroUnsetVariables::run(Function& function, FunctionAnalysisManager&) {
  bool hasChanged = false;
  for (Instruction& instruction : instructions(function))
    // A shuffle's second operand may be the padding of a vector of three.
    for (Use& use : drop_end(instruction.operands(), isa<ShuffleVectorInst>(instruction)))
      hasChanged |= zeroOperand(use, /*replacesPoison=*/false);
  return hasChanged ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

}  // namespace weft
