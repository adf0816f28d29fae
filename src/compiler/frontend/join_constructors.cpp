#include "compiler/frontend/join_constructors.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "compiler/ir/annotations.h"

namespace weft {

using namespace llvm;

void joinConstructors(Module& module) {
  GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
  if (!list) return;
  // Each entry is a priority and a function.
  std::multimap<uint64_t, Function*> constructors;
  for (Value* operand : list->getInitializer()->operand_values()) {
    const auto* entry = cast<Constant>(operand);
    if (auto* function = dyn_cast<Function>(entry->getAggregateElement(1)))
      constructors.emplace(cast<ConstantInt>(entry->getAggregateElement(0U))->getZExtValue(),
                           function);
  }
  list->eraseFromParent();

  IRBuilder<> builder(module.getContext());
  Function* kernel = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                      Function::ExternalLinkage, initializerName, module);
  kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel));
  for (Function* constructor : make_second_range(constructors)) {
    // Clang makes a kernel of each unit's constructor.
    constructor->setCallingConv(CallingConv::SPIR_FUNC);
    builder.CreateCall(constructor)->setCallingConv(CallingConv::SPIR_FUNC);
  }
  builder.CreateRetVoid();
}

}  // namespace weft
