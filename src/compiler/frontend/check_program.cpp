#include "compiler/frontend/check_program.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/address_space.h"
#include "compiler/annotations.h"
#include "compiler/reachability.h"

namespace weft {

using namespace llvm;

namespace {

using Errors = SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

std::string quoted(const GlobalValue& global) { return ("'" + sourceName(global) + "'").str(); }

void resolveAliases(Module& module) {
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

// Variables stay, since their total size is the answer to a query.
void dropUnreached(Module& module) {
  Globals roots;
  roots.insert_range(kernelsOf(module));
  for (StringRef list : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable* variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  for (GlobalVariable& variable : module.globals())
    if (!variable.isDeclaration() && !variable.isConstant()) roots.insert(&variable);
  const Globals reached = Reachability().from(std::move(roots));

  for (GlobalValue& global : make_early_inc_range(module.global_values())) {
    if (reached.contains(&global)) continue;
    global.replaceAllUsesWith(PoisonValue::get(global.getType()));
    global.eraseFromParent();
  }
}

void findUndefined(Module& module, Errors& errors) {
  for (Function& function : module)
    if (function.isDeclaration() && !function.isIntrinsic() &&
        !function.hasFnAttribute(builtinAttribute))
      errors.insert("function " + quoted(function) + " is called but never defined");
  for (GlobalVariable& variable : module.globals())
    if (variable.isDeclaration())
      errors.insert("variable " + quoted(variable) + " is used but never defined");
}

// Code reaches its data by 32-bit offsets.
void checkVariableSizes(Module& module, Errors& errors) {
  uint64_t bytes = 0;
  for (const GlobalVariable& variable : module.globals())
    if (!variable.isDeclaration() && variable.getAddressSpace() != localSpace)
      bytes = SaturatingAdd<uint64_t>(
          bytes, module.getDataLayout().getTypeAllocSize(variable.getValueType()));
  if (bytes > uint64_t{1} << 30)
    errors.insert("the program's variables and constants take more than 1 GiB");
}

void findRecursion(Module& module, Errors& errors) {
  CallGraph graph(module);
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    if (!cycle.hasCycle()) continue;
    for (const CallGraphNode* node : *cycle)
      if (const Function* function = node->getFunction())
        errors.insert("function " + quoted(*function) + " is recursive, which OpenCL C forbids");
  }
}

void checkCall(CallBase& call, Errors& errors) {
  const Function& caller = *call.getFunction();
  auto* callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCasts());
  if (!callee) {
    errors.insert("function " + quoted(caller) + " has inline assembly or an indirect call");
  } else if (callee->getFunctionType() != call.getFunctionType()) {
    errors.insert("function " + quoted(caller) + " calls " + quoted(*callee) +
                  " through a declaration that does not match its definition");
  } else {
    // A unit may declare another's kernel as a plain function.
    call.setCalledFunction(callee);
    call.setCallingConv(callee->getCallingConv());
  }
}

void checkBody(Function& function, Errors& errors) {
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallBase>(&instruction)) checkCall(*call, errors);
    if (auto* alloca = dyn_cast<AllocaInst>(&instruction); alloca && !alloca->isStaticAlloca())
      errors.insert("function " + quoted(function) + " allocates private memory at run time");
    if (isa<IndirectBrInst>(instruction))
      errors.insert("function " + quoted(function) + " has a computed goto");
  }
}

}  // namespace

bool checkProgram(Module& module, raw_ostream& log) {
  resolveAliases(module);
  dropUnreached(module);
  Errors errors;
  if (!module.getModuleInlineAsm().empty()) errors.insert("the program has inline assembly");
  findUndefined(module, errors);
  checkVariableSizes(module, errors);
  for (Function& function : module) checkBody(function, errors);
  findRecursion(module, errors);
  for (const std::string& error : errors) log << "error: " << error << "\n";
  return errors.empty();
}

}  // namespace weft
