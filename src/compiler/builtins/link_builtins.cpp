// Library files are loaded lazily into the module's own context, so a function is moved across
// rather than copied. The library's references are resolved among its own names, never among the
// program's, so the two cannot capture each other's functions.
#include "compiler/builtins/link_builtins.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/builtins/derive_overload.h"
#include "compiler/builtins/library_files.h"
#include "compiler/builtins/signature.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/ir/primitives.h"
#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

// Whether the compiler itself gives meaning to a function of this name.
bool isLeftToCompiler(StringRef name) {
  return name.starts_with("llvm.") || namesWorkItemFunction(name) ||
         primitiveNamed(name) != Primitive::none;
}

// The name of the library's fastest form of a built-in that the flags of `call` allow.
std::string formFor(const CallInst& call, StringRef name) {
  const auto* math = dyn_cast<FPMathOperator>(&call);
  if (!math || (!math->hasApproxFunc() && !math->hasNoNaNs())) return name.str();
  const std::optional<Signature> signature = parseSignature(name);
  StringRef parameters = name;
  if (!signature || !parameters.consume_front(mangledPrefix(signature->name))) return name.str();
  const std::pair<const char*, bool> forms[] = {{"__weft_relaxed_", math->hasApproxFunc()},
                                                {"__weft_finite_", math->hasNoNaNs()}};
  for (const auto& [prefix, isAllowed] : forms) {
    std::string form = mangledPrefix(prefix + signature->name) + parameters.str();
    if (isAllowed && findInLibrary(form)) return form;
  }
  return name.str();
}

class Linker {
 public:
  explicit Linker(Module& module) : module_(module), files_(module.getContext()) {}
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;
  ~Linker();

  // Points every use of a program's declaration at the library's function called `name`.
  void resolve(Function& declaration, StringRef name);

 private:
  Function& provide(StringRef name, FunctionType* type);
  Function& import(const LibraryFunction& function);
  void adoptReferences(User& user);
  void adopt(Function& function);
  void adoptPrimitive(Function& declaration);

  Module& module_;
  LibraryFiles files_;
  // By name in the library. A function's name in the module differs if the program has taken it.
  StringMap<Function*> provided_;
  // Callees come before their callers.
  SmallVector<Function*> added_;
};

// A scalar function that was only the pattern for a vector one is unused. It is kept until now
// because the readers of the files still refer to it.
Linker::~Linker() {
  files_.close();
  for (Function* function : reverse(added_))
    if (function->use_empty()) function->eraseFromParent();
}

void Linker::resolve(Function& declaration, StringRef name) {
  FunctionType* type = declaration.getFunctionType();
  for (Use& use : make_early_inc_range(declaration.uses())) {
    auto* call = dyn_cast<CallInst>(use.getUser());
    if (!call || !call->isCallee(&use)) continue;
    Function& definition = provide(formFor(*call, name), type);
    use = &definition;
    call->setCallingConv(definition.getCallingConv());
  }
  if (!declaration.use_empty()) declaration.replaceAllUsesWith(&provide(name, type));
  declaration.eraseFromParent();
}

Function& Linker::provide(StringRef name, FunctionType* type) {
  const auto requireRightType = [&](bool isRight) {
    if (!isRight)
      fail(CL_BUILD_PROGRAM_FAILURE, "the built-in function {} is declared with the wrong type",
           demangle(name));
  };
  Function* function = provided_.lookup(name);
  if (!function) {
    const std::optional<LibraryFunction> found = findInLibrary(name);
    if (!found)
      fail(CL_BUILD_PROGRAM_FAILURE, "the function {} is called but not defined", demangle(name));
    function = &import(*found);
    if (found->name != name) {
      Function& source = *function;
      function = Function::Create(type, Function::InternalLinkage, name, module_);
      function->setCallingConv(source.getCallingConv());
      function->setDoesNotThrow();
      if (source.isConvergent()) function->setConvergent();
      added_.push_back(function);
      requireRightType(
          deriveOverload(*function, *parseSignature(name), source, *parseSignature(found->name)));
      provided_[name] = function;
    }
  }
  requireRightType(function->getFunctionType() == type);
  return *function;
}

Function& Linker::import(const LibraryFunction& function) {
  if (Function* known = provided_.lookup(function.name)) return *known;
  Function& definition = files_.find(function);
  adopt(definition);
  return definition;
}

// Brings into the module whatever of the library `user` refers to.
void Linker::adoptReferences(User& user) {
  for (Value* operand : user.operand_values()) {
    if (auto* function = dyn_cast<Function>(operand)) {
      if (function->getParent() != &module_) adopt(*function);
    } else if (auto* variable = dyn_cast<GlobalVariable>(operand)) {
      if (variable->getParent() == &module_) continue;
      adoptReferences(*variable);
      variable->removeFromParent();
      variable->setLinkage(GlobalValue::PrivateLinkage);
      module_.insertGlobalVariable(variable);
    } else if (auto* constant = dyn_cast<Constant>(operand)) {
      adoptReferences(*constant);
    }
  }
}

void Linker::adopt(Function& function) {
  if (function.isDeclaration()) {
    if (isLeftToCompiler(function.getName()))
      adoptPrimitive(function);
    else
      function.replaceAllUsesWith(&provide(function.getName(), function.getFunctionType()));
    return;
  }
  LibraryFiles::readBody(function);
  // Callees move first, so that after a failure nothing in the module refers to a library file.
  for (Instruction& instruction : instructions(function)) adoptReferences(instruction);
  if (!function.hasLocalLinkage()) provided_[function.getName()] = &function;
  function.removeFromParent();
  function.setLinkage(Function::InternalLinkage);
  module_.getFunctionList().push_back(&function);
  added_.push_back(&function);
}

void Linker::adoptPrimitive(Function& declaration) {
  if (GlobalValue* holder = module_.getNamedValue(declaration.getName())) {
    if (isa<Function>(holder) && holder->isDeclaration()) {
      declaration.replaceAllUsesWith(holder);
      return;
    }
    // Later passes know a primitive by its name, so the program's own definition gives way.
    holder->setName("own." + declaration.getName());
  }
  declaration.removeFromParent();
  module_.getFunctionList().push_back(&declaration);
}

}  // namespace

void linkBuiltins(Module& module) {
  SmallVector<std::pair<Function*, std::string>> wanted;
  for (Function& function : module) {
    if (!function.isDeclaration() || function.use_empty() || isLeftToCompiler(function.getName()))
      continue;
    wanted.emplace_back(&function, function.getName());
    function.setName("");  // Frees the name for the definition.
  }
  Linker linker(module);
  for (const auto& [declaration, name] : wanted) linker.resolve(*declaration, name);
}

bool canProvideBuiltin(StringRef name) { return isLeftToCompiler(name) || findInLibrary(name); }

}  // namespace weft
