#include "compiler/lower/program_variables.h"

#include "compiler/ir/address_space.h"
#include "compiler/ir/remove_unused.h"

namespace weft {

using namespace llvm;

namespace {

std::vector<GlobalVariable*> exportVariables(Module& module) {
  std::vector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() || variable.hasAppendingLinkage() ||
        !is_contained({globalSpace, constantSpace}, variable.getAddressSpace()))
      continue;
    // The number sets it apart, and reports give the name.
    variable.setName("own." + variable.getName() + "." + Twine(variables.size()));
    variable.setLinkage(GlobalValue::ExternalLinkage);
    variable.setVisibility(GlobalValue::DefaultVisibility);
    variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    variable.setDSOLocal(false);
    variable.setSection("");
    variable.setComdat(nullptr);
    variables.push_back(&variable);
  }
  return variables;
}

}  // namespace

std::vector<std::string> keepOnlyVariables(Module& module) {
  for (Function& function : module) function.deleteBody();
  const std::vector<GlobalVariable*> variables = exportVariables(module);
  for (GlobalVariable& variable : module.globals())
    if (!variable.hasExternalLinkage()) variable.setLinkage(GlobalValue::InternalLinkage);
  removeUnused(module);

  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const GlobalVariable* variable : variables) names.push_back(variable->getName().str());
  return names;
}

void importVariables(Module& module) {
  for (GlobalVariable* variable : exportVariables(module)) {
    if (variable->isConstant()) {
      variable->setLinkage(GlobalValue::AvailableExternallyLinkage);
    } else {
      variable->setInitializer(nullptr);
    }
  }
}

}  // namespace weft
