#include "compiler/frontend/opaque_values.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/opaque_types.h"

namespace weft {

using namespace clang;

namespace {

// The generator follows casts and variables until it comes to the literal.
bool leadsToLiteral(const Expr* block) {
  llvm::SmallPtrSet<const VarDecl*, 4> seen;
  while (const auto* name = dyn_cast<DeclRefExpr>(block->IgnoreParenCasts())) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    if (!variable || !variable->getInit() || !seen.insert(variable).second) return false;
    block = variable->getInit();
  }
  return isa<BlockExpr>(block->IgnoreParenCasts());
}

bool declaresBlock(const Stmt* statement) {
  const auto* group = dyn_cast<DeclStmt>(statement);
  return group && llvm::any_of(group->decls(), [](const Decl* declaration) {
           const auto* variable = dyn_cast<VarDecl>(declaration);
           return variable && variable->getType()->isBlockPointerType();
         });
}

class Preparer {
 public:
  explicit Preparer(Decl& declaration)
      : context_(declaration.getASTContext()), owner_(dyn_cast<DeclContext>(&declaration)) {}

  // Expressions can be far deeper than a stack.
  void walk(Stmt*& root) {
    pending_.push_back(&root);
    while (!pending_.empty())
      if (Stmt*& statement = *pending_.pop_back_val()) visit(statement);
  }

 private:
  void visit(Stmt*& statement) {
    if (auto* expression = dyn_cast<Expr>(statement)) statement = prepare(expression);
    if (auto* literal = dyn_cast<BlockExpr>(statement))
      prepareOpaqueValues(*literal->getBlockDecl());
    for (Stmt*& child : statement->children()) {
      if (child && isa<CompoundStmt>(statement) && declaresBlock(child)) child = labelled(child);
      pending_.push_back(&child);
    }
  }

  Expr* prepare(Expr* expression) {
    if (expression->getType().isNull()) return expression;
    if (expression->getType()->isBlockPointerType()) {
      if (!leadsToLiteral(expression))
        refuse(*expression, "a block must be a literal, or a variable that starts as one");
      return expression->IgnoreParens();
    }
    if (auto* cast = dyn_cast<CastExpr>(expression);
        cast && cast->getCastKind() == CK_NullToPointer && cast->getType()->isOpenCLSpecificType())
      cast->setCastKind(CK_ZeroToOCLOpaqueType);
    if (const auto* pun = dyn_cast<AsTypeExpr>(expression);
        pun && (pun->getType()->isOpenCLSpecificType() ||
                pun->getSrcExpr()->getType()->isOpenCLSpecificType()))
      refuse(*expression,
             "the bits of an image, a sampler, a pipe, a queue or an event are hidden");
    return expression;
  }

  // The generator passes over a declaration that a jump skips, and would then miss its literal.
  Stmt* labelled(Stmt* statement) {
    auto* label = LabelDecl::Create(context_, owner_ ? owner_ : context_.getTranslationUnitDecl(),
                                    statement->getBeginLoc(), &context_.Idents.get("block"));
    label->setStmt(new (context_) LabelStmt(statement->getBeginLoc(), label, statement));
    return label->getStmt();
  }

  void refuse(const Expr& expression, const char* cause) {
    DiagnosticsEngine& diagnostics = context_.getDiagnostics();
    if (diagnostics.hasErrorOccurred()) return;
    diagnostics.Report(expression.getExprLoc(),
                       diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << cause;
  }

  ASTContext& context_;
  DeclContext* owner_;
  llvm::SmallVector<Stmt**, 64> pending_;
};

}  // namespace

void prepareOpaqueValues(Decl& declaration) {
  if (declaration.isTemplated() || declaration.isInvalidDecl()) return;
  if (auto* variable = dyn_cast<VarDecl>(&declaration)) {
    if (variable->hasInit()) Preparer(declaration).walk(*variable->getInitAddress());
  } else if (Stmt* body = declaration.getBody()) {
    Preparer(declaration).walk(body);
  } else if (auto* scope = dyn_cast<DeclContext>(&declaration)) {
    for (Decl* member : scope->decls()) prepareOpaqueValues(*member);
  }
}

void mendComparisons(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!isa<llvm::ICmpInst>(instruction) ||
          !instruction.getOperand(0)->getType()->isTargetExtTy())
        continue;
      llvm::IRBuilder<> builder(&instruction);
      for (llvm::Use& operand : instruction.operands())
        operand = reinterpret(builder, operand, builder.getInt64Ty());
    }
  }
}

}  // namespace weft
