#include "compiler/frontend/mixed_arguments.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/Overload.h>

#include <list>

namespace weft {

using namespace clang;

namespace {

using Types = SmallVector<QualType, 3>;
using Overloads = SmallVector<FunctionDecl*>;

QualType parameterType(const FunctionDecl& function, unsigned index) {
  return function.getParamDecl(index)->getType().getCanonicalType().getUnqualifiedType();
}

Overloads scalarOverloads(const LookupResult& found, unsigned parameterCount) {
  const auto isScalar = [](const ParmVarDecl* parameter) {
    return parameter->getType()->isRealType();
  };
  Overloads overloads;
  for (NamedDecl* declaration : found)
    if (auto* function = dyn_cast<FunctionDecl>(declaration);
        function && function->getNumParams() == parameterCount &&
        llvm::all_of(function->parameters(), isScalar))
      overloads.push_back(function);
  return overloads;
}

// The parameters that the specification calls `gentype`: in every overload, they have the type of
// the first.
SmallVector<unsigned, 3> tiedParameters(const Overloads& builtins) {
  SmallVector<unsigned, 3> tied;
  for (unsigned index = 0; index < builtins.front()->getNumParams(); ++index)
    if (llvm::all_of(builtins, [&](const FunctionDecl* builtin) {
          return parameterType(*builtin, index) == parameterType(*builtin, 0);
        }))
      tied.push_back(index);
  return tied;
}

std::vector<Types> allListsOfScalars(const ASTContext& context, size_t length) {
  const QualType scalars[] = {
      context.CharTy, context.UnsignedCharTy, context.ShortTy, context.UnsignedShortTy,
      context.IntTy,  context.UnsignedIntTy,  context.LongTy,  context.UnsignedLongTy,
      context.HalfTy, context.FloatTy,        context.DoubleTy};
  if (length == 0) return {{}};
  std::vector<Types> lists;
  for (const Types& start : allListsOfScalars(context, length - 1))
    for (const QualType last : scalars) lists.emplace_back(start).push_back(last);
  return lists;
}

// By C's usual arithmetic conversions.
QualType commonType(const ASTContext& context, const Types& types) {
  QualType common = context.IntTy;
  for (const QualType type : types) {
    const bool isWider =
        type->isFloatingType()
            ? !common->isFloatingType() || context.getFloatingTypeOrder(type, common) > 0
            : !common->isFloatingType() && context.getIntegerTypeOrder(type, common) > 0;
    if (isWider) common = type;
  }
  return common;
}

// The `gentype` to use for arguments of a common type, or null. Integers go to a maths function as
// doubles, as in C, and to one for 24 bits as words.
QualType chooseGentype(const ASTContext& context, QualType common, const Overloads& builtins) {
  Types choices = {common};
  if (common->isIntegerType())
    choices.append(
        {common->isSignedIntegerType() ? context.IntTy : context.UnsignedIntTy, context.DoubleTy});
  for (const QualType choice : choices)
    for (const FunctionDecl* builtin : builtins)
      if (parameterType(*builtin, 0) == choice) return choice;
  return {};
}

bool isAmbiguous(Sema& sema, const Overloads& overloads, const Types& types) {
  std::list<OpaqueValueExpr> values;
  SmallVector<Expr*, 3> arguments;
  for (const QualType type : types)
    arguments.push_back(&values.emplace_back(SourceLocation(), type, VK_PRValue));
  OverloadCandidateSet candidates({}, OverloadCandidateSet::CSK_Normal);
  for (FunctionDecl* overload : overloads)
    sema.AddOverloadCandidate(overload, DeclAccessPair::make(overload, AS_public), arguments,
                              candidates);
  OverloadCandidateSet::iterator best = nullptr;
  return candidates.BestViableFunction(sema, {}, best) == OR_Ambiguous;
}

FunctionDecl* makeStandIn(const FunctionDecl& builtin, const Types& types) {
  ASTContext& context = builtin.getASTContext();
  const QualType type =
      context.getFunctionType(builtin.getReturnType(), types,
                              builtin.getType()->castAs<FunctionProtoType>()->getExtProtoInfo());
  auto* standIn = FunctionDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                       builtin.getDeclName(), type, nullptr, SC_Extern);
  SmallVector<ParmVarDecl*, 3> parameters;
  for (const QualType parameter : types)
    parameters.push_back(ParmVarDecl::Create(context, standIn, {}, {}, nullptr, parameter, nullptr,
                                             SC_None, nullptr));
  standIn->setParams(parameters);
  standIn->setImplicit();
  standIn->addAttr(OverloadableAttr::CreateImplicit(context));
  return standIn;
}

void redirect(Sema& sema, CallExpr& call, FunctionDecl& builtin) {
  ASTContext& context = sema.getASTContext();
  auto* name = DeclRefExpr::Create(context, {}, {}, &builtin, false, call.getBeginLoc(),
                                   builtin.getType(), VK_PRValue);
  call.setCallee(ImplicitCastExpr::Create(context, context.getPointerType(builtin.getType()),
                                          CK_FunctionToPointerDecay, name, nullptr, VK_PRValue,
                                          {}));
  for (unsigned index = 0; index < call.getNumArgs(); ++index) {
    const QualType type = parameterType(builtin, index);
    ExprResult argument = call.getArg(index);
    const CastKind kind = sema.PrepareScalarCast(argument, type);
    call.setArg(index, sema.ImpCastExprToType(argument.get(), type, kind).get());
  }
}

}  // namespace

std::vector<FunctionDecl*> MixedArguments::makeStandIns(const LookupResult& overloads) {
  constexpr unsigned mostParameters = 3;
  Sema& sema = overloads.getSema();
  const ASTContext& context = sema.getASTContext();
  std::vector<FunctionDecl*> standIns;
  for (unsigned count = 1; count <= mostParameters; ++count) {
    const Overloads rivals = scalarOverloads(overloads, count);
    Overloads builtins = rivals;
    llvm::erase_if(builtins, [](const FunctionDecl* rival) { return !rival->isImplicit(); });
    if (builtins.empty()) continue;
    const SmallVector<unsigned, 3> tied = tiedParameters(builtins);
    for (const Types& given : allListsOfScalars(context, tied.size())) {
      const QualType gentype = chooseGentype(context, commonType(context, given), builtins);
      for (FunctionDecl* builtin : builtins) {
        if (parameterType(*builtin, 0) != gentype) continue;
        Types types;
        for (unsigned index = 0; index < count; ++index)
          types.push_back(parameterType(*builtin, index));
        for (const auto [index, type] : llvm::zip(tied, given)) types[index] = type;
        if (isAmbiguous(sema, rivals, types))
          builtins_[standIns.emplace_back(makeStandIn(*builtin, types))] = builtin;
      }
    }
  }
  return standIns;
}

void MixedArguments::redirectCalls(Sema& sema, Decl& declaration) const {
  if (builtins_.empty()) return;
  SmallVector<Stmt*, 64> pending = {declaration.getBody()};
  // A block at program scope.
  if (auto* variable = dyn_cast<VarDecl>(&declaration)) pending = {variable->getInit()};
  while (!pending.empty()) {
    Stmt* statement = pending.pop_back_val();
    if (!statement) continue;
    if (auto* call = dyn_cast<CallExpr>(statement))
      if (FunctionDecl* builtin = builtins_.lookup(call->getDirectCallee()))
        redirect(sema, *call, *builtin);
    if (auto* block = dyn_cast<BlockExpr>(statement)) pending.push_back(block->getBody());
    llvm::append_range(pending, statement->children());
  }
}

}  // namespace weft
