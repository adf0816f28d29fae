#include "compiler/ir/reachability.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral wholeNameAttribute = "weft-whole-name";

}  // namespace

std::vector<Function*> kernelsOf(Module& module) {
  std::vector<Function*> kernels;
  for (Function& function : module)
    if (function.getCallingConv() == CallingConv::SPIR_KERNEL && !function.isDeclaration())
      kernels.push_back(&function);
  return kernels;
}

Globals globalsNamedBy(GlobalValue& user) {
  SetVector<Constant*> constants;
  const auto addOperands = [&](User& holder) {
    for (Value* operand : holder.operands())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand))
        constants.insert(cast<Constant>(operand));
  };
  if (auto* function = dyn_cast<Function>(&user)) {
    for (Instruction& instruction : instructions(function)) addOperands(instruction);
  } else {
    addOperands(user);
  }

  Globals globals;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t i = 0; i < constants.size(); ++i) {
    if (auto* global = dyn_cast<GlobalValue>(constants[i]))
      globals.insert(global);
    else
      addOperands(*constants[i]);
  }
  return globals;
}

Globals Reachability::from(Globals roots) {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t i = 0; i < roots.size(); ++i) {
    const auto [entry, isNew] = named_.try_emplace(roots[i]);
    if (isNew) entry->second = globalsNamedBy(*roots[i]);
    insertAll(roots, entry->second);
  }
  return roots;
}

StringRef sourceName(const GlobalValue& global) {
  StringRef name = global.getName();
  if (const auto* function = dyn_cast<Function>(&global);
      function && function->hasFnAttribute(wholeNameAttribute))
    return name;
  // Clang moves the body of a kernel to a function of this name.
  name.consume_front("__clang_ocl_kern_imp_");
  StringRef rest = name;
  size_t length = 0;
  const bool isMangled =
      (rest.consume_front("_ZL") || rest.consume_front("_Z")) && !rest.consumeInteger(10, length);
  return isMangled ? rest.take_front(length) : name;
}

void keepWholeName(Function& function) { function.addFnAttr(wholeNameAttribute); }

}  // namespace weft
