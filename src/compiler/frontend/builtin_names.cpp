// Clang declares a built-in when it fails to find a name. So a program-scope variable would clash
// with the built-in that its own declaration summons, and a function would hide every overload.
#include "compiler/frontend/builtin_names.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>

#include "compiler/frontend/mixed_arguments.h"
#include "compiler/versions/clang.h"

namespace weft {

using namespace clang;

namespace {

bool haveSameParameters(const FunctionDecl& a, const FunctionDecl& b) {
  const auto bareType = [&](const ParmVarDecl* parameter) {
    return a.getASTContext().getCanonicalParamType(parameter->getType());
  };
  return std::ranges::equal(a.parameters(), b.parameters(), {}, bareType, bareType);
}

// A plain function takes every call that it could, as it would in C, where arguments convert.
bool hides(const FunctionDecl& own, const FunctionDecl& builtin) {
  const bool isPlain = !isOverloadable(own) && !own.hasAttr<KernelAttr>();
  return isPlain ? own.getNumParams() == builtin.getNumParams() : haveSameParameters(own, builtin);
}

// A block at program scope has a body that the parser does not announce.
class BlockBodies final : public ExternalSemaSource {
 public:
  BlockBodies(Sema& sema, LangOptions& language) : sema_(sema), language_(language) {}

  bool LookupUnqualified(LookupResult& result, Scope*) override {
    if (language_.DeclareOpenCLBuiltins || !sema_.getCurBlock()) return false;
    language_.DeclareOpenCLBuiltins = true;
    return sema_.LookupBuiltin(result);
  }

 private:
  Sema& sema_;
  LangOptions& language_;
};

class BuiltinNames final : public SemaConsumer {
 public:
  BuiltinNames(LangOptions& language, std::set<std::string> mixed)
      : language_(language), awaitingStandIns_(std::move(mixed)) {}

  void InitializeSema(Sema& sema) override {
    sema_ = &sema;
    if (language_.Blocks) sema.addExternalSource(new BlockBodies(sema, language_));
    leaveFunction();
  }

  bool shouldSkipFunctionBody(Decl* function) override {
    keepOverloadsVisible(function);
    language_.DeclareOpenCLBuiltins = true;
    for (const std::string& name : std::exchange(awaitingStandIns_, {}))
      addStandIns(&sema_->getASTContext().Idents.get(name));
    return false;
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) {
      keepOverloadsVisible(declaration);
      mixed_.redirectCalls(*sema_, *declaration);
    }
    leaveFunction();
    return true;
  }

 private:
  // C++ can also call a built-in outside any function's body.
  void leaveFunction() { language_.DeclareOpenCLBuiltins = language_.CPlusPlus; }

  void keepOverloadsVisible(Decl* declaration) {
    auto* own = dyn_cast<FunctionDecl>(declaration);
    if (!own || !own->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
        !seen_.insert(own->getDeclName()).second)
      return;
    language_.DeclareOpenCLBuiltins = true;
    LookupResult builtins(*sema_, own->getDeclName(), own->getLocation(), Sema::LookupOrdinaryName);
    sema_->LookupBuiltin(builtins);

    for (NamedDecl* found : builtins) {
      const auto* builtin = dyn_cast<FunctionDecl>(found);
      if (!builtin || !isOverloadable(*builtin)) continue;
      if (!hides(*own, *builtin)) {
        makeVisible(*found);
      } else if (isOverloadable(*own)) {
        own->setImplicit();  // Unless it gets a body, it only repeats the built-in's declaration.
      }
    }
  }

  void addStandIns(DeclarationName name) {
    LookupResult overloads(*sema_, name, {}, Sema::LookupOrdinaryName);
    // If the program has declared the name, the built-ins that it leaves are visible already.
    if (!sema_->LookupName(overloads, sema_->TUScope) && sema_->LookupBuiltin(overloads)) {
      seen_.insert(name);
      for (NamedDecl* builtin : overloads) makeVisible(*builtin);
    }
    for (FunctionDecl* standIn : mixed_.makeStandIns(overloads)) makeVisible(*standIn);
  }

  void makeVisible(NamedDecl& function) {
    sema_->TUScope->AddDecl(&function);
    sema_->IdResolver.tryAddTopLevelDecl(&function, function.getDeclName());
  }

  LangOptions& language_;
  std::set<std::string> awaitingStandIns_;
  MixedArguments mixed_;
  Sema* sema_ = nullptr;
  llvm::DenseSet<DeclarationName> seen_;
};

}  // namespace

bool isOverloadable(const FunctionDecl& function) {
  return function.hasAttr<OverloadableAttr>() ||
         (function.getLangOpts().CPlusPlus && !function.isExternC());
}

std::unique_ptr<ASTConsumer> shareBuiltinNames(LangOptions& language,
                                               const std::set<std::string>& mixed) {
  return std::make_unique<BuiltinNames>(language, mixed);
}

}  // namespace weft
