#include "compiler/frontend/check_program.h"

#include <fmt/format.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/frontend/code_size.h"
#include "compiler/frontend/unsupported_features.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/annotations.h"
#include "compiler/ir/reachability.h"
#include "compiler/ir/variable_size.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

using Errors = SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

std::string quoted(const GlobalValue& global) { return "'" + demangle(sourceName(global)) + "'"; }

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
    if (!variable.isDeclaration()) bytes = SaturatingAdd(bytes, bytesOf(variable));
  if (bytes > uint64_t{1} << 30)
    errors.insert("the program's variables and constants take more than 1 GiB");
}

// Program-scope variables are loaded into pages, which may be as small as this.
void checkAlignment(MaybeAlign alignment, const GlobalValue& owner, Errors& errors) {
  if (alignment.valueOrOne() > 4096)
    errors.insert(fmt::format("{} asks for an alignment of {} bytes, and the limit is 4,096",
                              quoted(owner), alignment->value()));
}

void checkAlignments(Module& module, Errors& errors) {
  for (const GlobalVariable& variable : module.globals())
    checkAlignment(variable.getAlign(), variable, errors);
  for (const Function& function : module) {
    for (const Argument& parameter : function.args())
      if (parameter.hasByValAttr()) checkAlignment(parameter.getParamAlign(), function, errors);
    for (const Instruction& instruction : instructions(function))
      if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
        checkAlignment(variable->getAlign(), function, errors);
  }
  for (const Function* kernel : kernelsOf(module))
    for (const Argument& parameter : kernel->args())
      if (parameter.getType() == PointerType::get(module.getContext(), localSpace) &&
          parameter.getParamAlign().valueOrOne() > limits::alignment)
        errors.insert(fmt::format(
            "kernel {} has a local argument with an alignment of {} bytes, and the limit is {}",
            quoted(*kernel), parameter.getParamAlign()->value(), limits::alignment));
}

void checkSubGroupSize(const Function& kernel, Errors& errors) {
  const MDNode* required = kernel.getMetadata(subGroupSizeAttribute);
  if (!required) return;
  const uint64_t size = mdconst::extract<ConstantInt>(required->getOperand(0))->getZExtValue();
  if (!is_contained(limits::subGroupSizes, size))
    errors.insert(fmt::format("kernel {} requires sub-groups of {}, and the device's sizes are {}",
                              quoted(kernel), size, fmt::join(limits::subGroupSizes, ", ")));
}

// Programs often pass more than the device reports, so only what could exhaust memory is refused.
void checkArgumentSizes(Module& module, Errors& errors) {
  for (const Function* kernel : kernelsOf(module)) {
    uint64_t bytes = 0;
    for (const Argument& argument : kernel->args()) {
      Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
      if (type->isSized())
        bytes = SaturatingAdd<uint64_t>(bytes, module.getDataLayout().getTypeAllocSize(type));
    }
    if (bytes > uint64_t{1} << 20)
      errors.insert("the arguments of kernel " + quoted(*kernel) + " take more than 1 MiB");
  }
}

// Callees come before their callers here.
void checkCallGraph(Module& module, Errors& errors) {
  CallGraph graph(module);
  DenseMap<const CallGraphNode*, unsigned> depths;
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    for (const CallGraphNode* node : *cycle) {
      const Function* function = node->getFunction();
      if (!function) continue;
      if (cycle.hasCycle())
        errors.insert("function " + quoted(*function) + " is recursive, which OpenCL C forbids");
      unsigned below = 0;
      for (const auto& [call, callee] : *node) below = std::max(below, depths.lookup(callee));
      depths[node] = below + 1;
      if (below == 1024)
        errors.insert("function " + quoted(*function) + " has calls nested more than 1,024 deep");
    }
  }
}

// Beyond these, even the cheapest plan takes minutes.
void checkCodeSizes(Module& module, Errors& errors) {
  CodeSizes sizes;
  for (Function* kernel : kernelsOf(module)) {
    const CodeSize size = sizes.ofKernel(*kernel);
    if (size.instructions > 1'000'000)
      errors.insert("kernel " + quoted(*kernel) +
                    " is too large to compile: it has more than a million instructions");
    if (size.blocks > 50'000)
      errors.insert("kernel " + quoted(*kernel) +
                    " is too large to compile: it has more than 50,000 basic blocks");
  }
}

void checkCall(CallBase& call, Errors& errors) {
  const Function& caller = *call.getFunction();
  auto* callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCasts());
  if (!callee) {
    errors.insert("function " + quoted(caller) + " has inline assembly");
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
    if (const std::string feature = unsupportedFeatureOf(instruction); !feature.empty())
      errors.insert("function " + quoted(function) + " " + feature);
  }
}

}  // namespace

bool checkProgram(Module& module, raw_ostream& log) {
  Errors errors;
  if (!module.getModuleInlineAsm().empty()) errors.insert("the program has inline assembly");
  findUndefined(module, errors);
  checkVariableSizes(module, errors);
  checkArgumentSizes(module, errors);
  checkAlignments(module, errors);
  for (Function& function : module) checkBody(function, errors);
  for (const Function* kernel : kernelsOf(module)) checkSubGroupSize(*kernel, errors);
  checkCallGraph(module, errors);
  if (errors.empty()) checkCodeSizes(module, errors);
  for (const std::string& error : errors) log << "error: " << error << "\n";
  return errors.empty();
}

}  // namespace weft
