#include "compiler/ir/primitives.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace weft {

using namespace llvm;

bool callsPrimitive(const Instruction& instruction, StringRef prefix) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->getName().starts_with(prefix);
}

bool hasUniformResult(const CallInst& call) {
  const StringRef name = call.getCalledFunction()->getName().drop_front(subGroupPrefix.size());
  return is_contained<StringRef>({"ballot", "broadcast", "reduce"}, name.split('.').first);
}

Function* widenedCallee(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || call->getCalledFunction()->isDeclaration() || callsPrimitive(*call, serialPrefix))
    return nullptr;
  return call->getCalledFunction();
}

Function& elementWiseAt(Function& primitive, unsigned count) {
  const auto resize = [&](Type* type) -> Type* {
    return count == 1 ? type->getScalarType() : FixedVectorType::get(type->getScalarType(), count);
  };
  std::string name = primitive.getName().split('.').first.str();
  if (count > 1) name += ".v" + std::to_string(count);
  if (Function* existing = primitive.getParent()->getFunction(name)) return *existing;

  const auto parameters = to_vector(map_range(primitive.getFunctionType()->params(), resize));
  auto* type = FunctionType::get(resize(primitive.getReturnType()), parameters, false);
  Function* result = Function::Create(type, Function::ExternalLinkage, name, primitive.getParent());
  result->setDoesNotAccessMemory();
  result->setDoesNotThrow();
  result->setWillReturn();
  return *result;
}

Value* callAllLanes(IRBuilderBase& builder, Value* condition) {
  std::string name = allLanesName.str();
  if (const auto* vector = dyn_cast<FixedVectorType>(condition->getType()))
    name += ".v" + std::to_string(vector->getNumElements());
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* callee = cast<Function>(
      module.getOrInsertFunction(name, builder.getInt1Ty(), condition->getType()).getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->setConvergent();
  return builder.CreateCall(callee, condition);
}

void freePurePrimitives(Module& module) {
  for (Function& function : module) {
    if (!function.getName().starts_with(elementWisePrefix)) continue;
    function.setNotConvergent();
    function.setDoesNotAccessMemory();
    function.setWillReturn();
    for (User* call : function.users()) cast<CallInst>(call)->setNotConvergent();
  }
}

}  // namespace weft
