#include "compiler/lower/lower_opaque_types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft {

using namespace llvm;

namespace {

class PointerTypes final : public ValueMapTypeRemapper {
 public:
  Type* remapType(Type* type) override {
    if (type->isTargetExtTy()) return PointerType::getUnqual(type->getContext());
    if (type->getNumContainedTypes() == 0 || type->isVectorTy()) return type;
    if (Type* known = composites_.lookup(type)) return known;
    const auto parts =
        to_vector(map_range(type->subtypes(), [&](Type* part) { return remapType(part); }));
    Type* result = equal(parts, type->subtypes()) ? type : rebuild(type, parts);
    composites_[type] = result;
    return result;
  }

  bool changes(Type* type) { return remapType(type) != type; }

 private:
  static Type* rebuild(Type* type, ArrayRef<Type*> parts) {
    if (type->isArrayTy()) return ArrayType::get(parts.front(), type->getArrayNumElements());
    if (type->isFunctionTy())
      return FunctionType::get(parts.front(), parts.drop_front(), type->isFunctionVarArg());
    return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
  }

  DenseMap<Type*, Type*> composites_;
};

bool mentionsTargetType(const Instruction& instruction, PointerTypes& types) {
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return types.changes(variable->getAllocatedType());
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction))
    return types.changes(address->getSourceElementType());
  return types.changes(instruction.getType()) ||
         any_of(instruction.operands(),
                [&](const Use& use) { return types.changes(use->getType()); });
}

void replaceSignature(Function& old, FunctionType* type) {
  Function* fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
  fresh->copyAttributesFrom(&old);
  fresh->copyMetadata(&old, 0);
  fresh->takeName(&old);
  fresh->splice(fresh->begin(), &old);
  for (auto [from, to] : zip(old.args(), fresh->args())) {
    to.takeName(&from);
    from.mutateType(to.getType());
    from.replaceAllUsesWith(&to);
  }
  old.replaceAllUsesWith(fresh);
  old.eraseFromParent();
}

}  // namespace

void lowerOpaqueTypes(Module& module) {
  PointerTypes types;
  // All are found first, since changing one instruction's type hides it from its users.
  SmallVector<Instruction*> affected;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (mentionsTargetType(instruction, types)) affected.push_back(&instruction);

  ValueToValueMapTy values;
  for (Instruction* instruction : affected)
    RemapInstruction(instruction, values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types);
  values.clear();

  for (Function& function : make_early_inc_range(module))
    if (types.changes(function.getFunctionType()))
      replaceSignature(function, cast<FunctionType>(types.remapType(function.getFunctionType())));
}

}  // namespace weft
