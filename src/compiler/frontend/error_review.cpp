#include "compiler/frontend/error_review.h"

#include <clang/AST/DeclarationName.h>
#include <clang/AST/Type.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <fmt/format.h>

#include "compiler/frontend/rare_builtins.h"

namespace weft {

using namespace clang;

namespace {

enum class Remedy { variablesAnywhere, genericPointers, mixedBuiltin, halves };

struct LaxForm {
  unsigned diagnostic;
  Remedy remedy;
  std::string_view advice;
};

constexpr std::string_view nameTheSpace =
    "give the pointer, cast or parameter the address space of what it points to";

constexpr std::string_view enableHalves =
    "write `#pragma OPENCL EXTENSION cl_khr_fp16 : enable` first";

constexpr LaxForm laxForms[] = {
    {diag::err_opencl_addrspace_scope, Remedy::variablesAnywhere,
     "declare the variable in the outermost scope of the kernel"},
    {diag::err_opencl_function_variable, Remedy::variablesAnywhere,
     "declare the variable in the outermost scope of a kernel, or pass it a buffer, and give other "
     "functions a pointer"},
    {diag::err_opencl_global_invalid_addr_space, Remedy::variablesAnywhere,
     "declare a variable that never changes as `constant`, and a `local` one in a kernel"},
    {diag::err_static_function_scope, Remedy::variablesAnywhere,
     "leave out `static`, or declare the variable as `constant` at program scope"},
    {diag::err_typecheck_incompatible_address_space, Remedy::genericPointers, nameTheSpace},
    {diag::err_typecheck_op_on_nonoverlapping_address_space_pointers, Remedy::genericPointers,
     nameTheSpace},
    {diag::note_ovl_candidate_bad_addrspace, Remedy::genericPointers, nameTheSpace},
    {diag::err_ovl_ambiguous_call, Remedy::mixedBuiltin,
     "cast the arguments to the types of one overload"},
    {diag::err_half_const_requires_fp16, Remedy::halves, enableHalves},
    {diag::err_opencl_half_load_store, Remedy::halves, enableHalves},
    {diag::err_opencl_half_declaration, Remedy::halves, enableHalves},
    {diag::err_opencl_cast_to_half, Remedy::halves, enableHalves},
    {diag::err_opencl_invalid_param, Remedy::halves, enableHalves},
    {diag::err_opencl_invalid_return, Remedy::halves, enableHalves},
};

// The first identifier that the diagnostic is about, if any.
StringRef nameIn(const Diagnostic& diagnostic) {
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
    const IdentifierInfo* name = nullptr;
    if (diagnostic.getArgKind(i) == DiagnosticsEngine::ak_identifierinfo)
      name = diagnostic.getArgIdentifier(i);
    if (diagnostic.getArgKind(i) == DiagnosticsEngine::ak_declarationname)
      name = DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(i)).getAsIdentifierInfo();
    if (name) return name->getName();
  }
  return {};
}

// Some of the diagnostics about `half` serve other types too.
bool isAboutOtherTypes(const Diagnostic& diagnostic) {
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i)
    if (diagnostic.getArgKind(i) == DiagnosticsEngine::ak_qualtype)
      return !QualType::getFromOpaquePtr(reinterpret_cast<void*>(diagnostic.getRawArg(i)))
                  ->getBaseElementTypeUnsafe()
                  ->isHalfType();
  return false;
}

// The error as the first part of a warning.
std::string asWarning(const Diagnostic& error) {
  SmallString<256> message;
  error.FormatDiagnostic(message);
  const SourceManager& sources = error.getSourceManager();
  const PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(error.getLocation()));
  return fmt::format("{}:{}:{}: warning: {}", place.getFilename(), place.getLine(),
                     place.getColumn(), std::string_view(message.str()));
}

class Reviewer final : public DiagnosticConsumer {
 public:
  Reviewer(const CompileOptions& options, ErrorReview& review)
      : options_(options), given_(review.next), review_(review) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level != DiagnosticsEngine::Note) {
      error_.clear();
      if (level < DiagnosticsEngine::Error || diagnostic.getLocation().isInvalid()) return;
      error_ = asWarning(diagnostic);
      review_.next.rareBuiltins |= mayBeRareBuiltin(nameIn(diagnostic));
    }
    // No compiler of C++ for OpenCL accepts these forms.
    const auto* form = std::ranges::find(laxForms, diagnostic.getID(), &LaxForm::diagnostic);
    if (error_.empty() || form == std::end(laxForms) || options_.cxxVersion != 0) return;
    if (form->remedy == Remedy::halves && isAboutOtherTypes(diagnostic)) return;
    review_.advice.insert(form->advice);
    if (!options_.refusesWarnings() && allow(form->remedy, diagnostic) && !options_.hidesWarnings)
      review_.warnings += fmt::format("{}; this is not portable: {}\n", error_, form->advice);
    error_.clear();
  }

 private:
  // Returns false if this attempt has it already.
  bool allow(Remedy remedy, const Diagnostic& diagnostic) {
    if (remedy == Remedy::mixedBuiltin) {
      const std::string name = nameIn(diagnostic).str();
      review_.next.mixedBuiltins.insert(name);
      return !given_.mixedBuiltins.contains(name);
    }
    auto flag = &Allowances::variablesAnywhere;
    if (remedy == Remedy::genericPointers) flag = &Allowances::genericPointers;
    if (remedy == Remedy::halves) flag = &Allowances::halves;
    review_.next.*flag = true;
    return !(given_.*flag);
  }

  const CompileOptions& options_;
  const Allowances given_;
  ErrorReview& review_;
  std::string error_;  // The latest, as long as its notes may show it to be a lax form.
};

}  // namespace

void reviewErrors(DiagnosticsEngine& diagnostics, const CompileOptions& options,
                  ErrorReview& review) {
  diagnostics.setClient(new ChainedDiagnosticConsumer(diagnostics.takeClient(),
                                                      std::make_unique<Reviewer>(options, review)));
}

}  // namespace weft
