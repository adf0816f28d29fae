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
      context.CharTy,     context.UnsignedCharTy,     context.ShortTy, context.UnsignedShortTy,
      context.IntTy,      context.UnsignedIntTy,      context.LongTy,  context.UnsignedLongTy,
      context.LongLongTy, context.UnsignedLongLongTy, context.HalfTy,  context.FloatTy,
      context.DoubleTy};
  if (length == 0) return {{}};
  std::vector<Types> lists;
  for (const Types& start : allListsOfScalars(context, length - 1))
    for (const QualType last : scalars) lists.emplace_back(start).push_back(last);
  return lists;
}

// By C's usual arithmetic conversions, but no built-in takes a `long long`.
QualType commonType(const ASTContext& context, const Types& types) {
  QualType common = context.IntTy;
  for (const QualType type : types) {
    const bool isWider =
        type->isFloatingType()
            ? !common->isFloatingType() || context.getFloatingTypeOrder(type, common) > 0
            : !common->isFloatingType() && context.getIntegerTypeOrder(type, common) > 0;
    if (isWider) common = type;
  }
  if (common == context.LongLongTy) return context.LongTy;
  return common == context.UnsignedLongLongTy ? context.UnsignedLongTy : common;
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

// The results of some built-ins depend on the width of their type. So `add_sat(aByte, 1)` has no
// clear meaning, though `rotate(aLong, 1)` has.
bool leavesWidthUnclear(const FunctionDecl& builtin, const Types& given) {
  constexpr StringRef names[] = {"add_sat", "sub_sat", "mad_sat", "mul_hi",
                                 "mad_hi",  "rotate",  "upsample"};
  const ASTContext& context = builtin.getASTContext();
  return llvm::is_contained(names, builtin.getName()) &&
         (context.getTypeSize(given.front()) != context.getTypeSize(parameterType(builtin, 0)) ||
          llvm::any_of(given,
                       [&](QualType type) { return context.isPromotableIntegerType(type); }));
}

// The built-in that an ambiguous call means, or null.
FunctionDecl* chooseBuiltin(const Overloads& builtins, const Types& given) {
  const ASTContext& context = builtins.front()->getASTContext();
  const SmallVector<unsigned, 3> tied = tiedParameters(builtins);
  Types tiedTypes;
  for (const unsigned index : tied) tiedTypes.push_back(given[index]);
  const QualType gentype = chooseGentype(context, commonType(context, tiedTypes), builtins);
  Overloads choices = builtins;
  llvm::erase_if(choices, [&](const FunctionDecl* builtin) {
    return parameterType(*builtin, 0) != gentype || leavesWidthUnclear(*builtin, given);
  });
  if (choices.empty()) return nullptr;
  if (choices.size() == 1) return choices.front();
  // They differ in the sign of a condition, as in `select`. Any will do if it loses no bits.
  for (const auto [index, type] : llvm::enumerate(given))
    if (!llvm::is_contained(tied, index) &&
        (!type->isIntegerType() ||
         context.getTypeSize(type) > context.getTypeSize(parameterType(*choices.front(), index))))
      return nullptr;
  return choices.front();
}

// What a call means: the overload that Clang chooses, or else one of the `builtins`, or null.
FunctionDecl* resolve(Sema& sema, const Overloads& overloads, const Overloads& builtins,
                      const Types& given) {
  std::list<OpaqueValueExpr> values;
  SmallVector<Expr*, 3> arguments;
  for (const QualType type : given)
    arguments.push_back(&values.emplace_back(SourceLocation(), type, VK_PRValue));
  OverloadCandidateSet candidates({}, OverloadCandidateSet::CSK_Normal);
  for (FunctionDecl* overload : overloads)
    sema.AddOverloadCandidate(overload, DeclAccessPair::make(overload, AS_public), arguments,
                              candidates);
  OverloadCandidateSet::iterator best = nullptr;
  const OverloadingResult result = candidates.BestViableFunction(sema, {}, best);
  if (result == OR_Ambiguous) return chooseBuiltin(builtins, given);
  return result == OR_Success ? best->Function : nullptr;
}

bool takesExactly(const FunctionDecl& function, const Types& given) {
  return llvm::all_of(llvm::enumerate(given), [&](const auto& argument) {
    return parameterType(function, argument.index()) == argument.value();
  });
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
    for (const Types& given : allListsOfScalars(context, count))
      if (FunctionDecl* meant = resolve(sema, rivals, builtins, given);
          meant && !takesExactly(*meant, given))
        builtins_[standIns.emplace_back(makeStandIn(*meant, given))] = meant;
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
