// Clang checks where a variable stands just after it has applied its attributes. So an attribute of
// our own, which a pragma puts on every variable, gives it an address space that passes the check.
// It gets its real one back before anything can refer to it. Every other check is made as usual.
#include "compiler/frontend/lax_declarations.h"

#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace weft {

using namespace clang;

namespace {

QualType inSpace(ASTContext& context, QualType type, LangAS space) {
  Qualifiers qualifiers;
  type = context.getUnqualifiedArrayType(type, qualifiers);
  qualifiers.setAddressSpace(space);
  type = context.getQualifiedType(type, qualifiers);
  // The elements have to carry it, or an array would lose it on becoming a pointer.
  return type->isArrayType() ? QualType(context.getAsArrayType(type), 0) : type;
}

void moveTo(VarDecl& variable, LangAS space) {
  variable.setType(inSpace(variable.getASTContext(), variable.getType(), space));
}

// Clang takes an array parameter to be private in every version of the language. And before 2.0,
// `private` is only another way to write a plain pointer, so the two must stay the same type.
void makePointerGeneric(VarDecl& variable) {
  ASTContext& context = variable.getASTContext();
  const QualType type = variable.getType();
  if (!type->isPointerType()) return;
  const LangAS space = type->getPointeeType().getAddressSpace();
  if (space != LangAS::Default &&
      (space != LangAS::opencl_private || context.getLangOpts().OpenCLVersion >= 200))
    return;
  const QualType pointee = inSpace(context, type->getPointeeType(), LangAS::opencl_generic);
  variable.setType(context.getQualifiedType(context.getPointerType(pointee), type.getQualifiers()));
}

class LaxDeclarations final : public ExternalSemaSource {
 public:
  LaxDeclarations(Sema& sema, const Allowances& allowances) : sema_(sema), allowances_(allowances) {
    current = this;
  }

  void beforeCheck(VarDecl& variable) {
    if (allowances_.genericPointers) makePointerGeneric(variable);
    if (!allowances_.variablesAnywhere || isa<ParmVarDecl>(variable)) return;
    const bool isInFunction = !variable.isFileVarDecl() && !variable.hasExternalStorage();
    const bool isStatic = !isInFunction || variable.isStaticLocal();
    LangAS space = variable.getType().getAddressSpace();
    if (isStatic && space == LangAS::opencl_private && !variable.getType()->isSamplerT())
      space = variable.getType().isConstant(variable.getASTContext()) ? LangAS::opencl_constant
                                                                      : LangAS::opencl_global;
    if (space != LangAS::opencl_local && space != LangAS::opencl_constant &&
        (space != LangAS::opencl_global || !isStatic))
      return;
    // That is valid as it stands, and a disguise would not match an earlier declaration.
    if (space == LangAS::opencl_global && sema_.getLangOpts().OpenCLVersion >= 200) return;
    disguised_ = {&variable, space, variable.getStorageClass()};
    moveTo(variable, isInFunction ? LangAS::opencl_private : LangAS::opencl_constant);
    if (isInFunction) variable.setStorageClass(SC_None);
  }

  // Clang asks for these as soon as it has checked a variable.
  void ReadWeakUndeclaredIdentifiers(
      SmallVectorImpl<std::pair<IdentifierInfo*, WeakInfo>>&) override {
    const auto [variable, space, storage] = std::exchange(disguised_, {});
    if (!variable) return;
    moveTo(*variable, space);
    variable->setStorageClass(storage);
  }

  // And for these at the end of the unit, where the pragma must end too.
  void ReadPendingInstantiations(SmallVectorImpl<std::pair<ValueDecl*, SourceLocation>>&) override {
    llvm::erase_if(sema_.PragmaAttributeStack, [](const Sema::PragmaAttributeGroup& group) {
      return group.Namespace && group.Namespace->getName() == "weft";
    });
  }

  // That of the thread's latest compilation with the pragma.
  static inline thread_local LaxDeclarations* current = nullptr;

 private:
  // A variable that is being checked, and what it really is.
  struct Disguised {
    VarDecl* variable;
    LangAS space;
    StorageClass storage;
  };

  Sema& sema_;
  const Allowances& allowances_;
  Disguised disguised_{};
};

struct DeclaredAttribute final : ParsedAttrInfo {
  DeclaredAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, "weft_declared"}};
    Spellings = spellings;
    IsSupportedByPragmaAttribute = true;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr& attribute) const override {
    // It means nothing where the program itself spells it.
    if (sema.getSourceManager().getFileID(attribute.getLoc()) ==
        sema.getPreprocessor().getPredefinesFileID())
      LaxDeclarations::current->beforeCheck(*cast<VarDecl>(declaration));
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<DeclaredAttribute> registration("weft_declared", "");

class Installer final : public SemaConsumer {
 public:
  explicit Installer(const Allowances& allowances) : allowances_(allowances) {}

  void InitializeSema(Sema& sema) override {
    sema.addExternalSource(new LaxDeclarations(sema, allowances_));
  }

 private:
  const Allowances& allowances_;
};

}  // namespace

std::unique_ptr<ASTConsumer> acceptLaxDeclarations(const Allowances& allowances) {
  return std::make_unique<Installer>(allowances);
}

}  // namespace weft
