#include "compiler/lower/isolate_kernel.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/item_parameters.h"
#include "compiler/ir/remove_unused.h"
#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

void check(llvm::Error error) {
  if (error)
    fail(CL_OUT_OF_RESOURCES, "the program cannot be read: {}", toString(std::move(error)));
}

Function& findKernel(Module& module, size_t index) {
  for (Function& function : module)
    if (!function.isDeclaration() && function.getCallingConv() == CallingConv::SPIR_KERNEL &&
        index-- == 0)
      return function;
  fail(CL_INVALID_KERNEL, "the program lacks this kernel");
}

}  // namespace

void isolateKernel(Module& module, size_t index) {
  Function& kernel = findKernel(module, index);
  SetVector<Function*> reached;
  reached.insert(&kernel);
  for (size_t i = 0; i < reached.size(); ++i) {
    check(reached[i]->materialize());
    for (Instruction& instruction : instructions(reached[i]))
      if (auto* call = dyn_cast<CallInst>(&instruction)) reached.insert(call->getCalledFunction());
  }
  for (Function& function : module)
    if (!reached.contains(&function)) function.deleteBody();
  check(module.materializeAll());
  // A kernel that another one calls is a plain function here, as LLVM requires.
  for (Function* function : drop_begin(reached)) {
    if (function->getCallingConv() != CallingConv::SPIR_KERNEL) continue;
    function->setCallingConv(CallingConv::SPIR_FUNC);
    for (User* user : function->users())
      if (auto* call = dyn_cast<CallInst>(user)) call->setCallingConv(CallingConv::SPIR_FUNC);
  }

  for (GlobalVariable& variable : make_early_inc_range(module.globals()))
    if (variable.hasAppendingLinkage()) variable.eraseFromParent();
  for (GlobalObject& object : module.global_objects()) {
    if (object.isDeclarationForLinker()) continue;
    object.setComdat(nullptr);
    object.setSection("");
    object.setLinkage(GlobalValue::InternalLinkage);
    object.setName("own." + object.getName());
  }
  kernel.setName(kernelName);
  kernel.setLinkage(GlobalValue::ExternalLinkage);
  removeUnused(module);
}

}  // namespace weft
