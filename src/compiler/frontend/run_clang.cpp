// Drives Clang's parser and IR generator directly. Its usual front-end actions would bring in
// LLVM's whole pass pipeline, print to stderr, and move deep recursion to a small stack.
#include "compiler/frontend/run_clang.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/ParseAST.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Verifier.h>

#include <atomic>

#include "compiler/features.h"
#include "compiler/frontend/builtin_names.h"
#include "compiler/frontend/clang_arguments.h"
#include "compiler/frontend/error_review.h"
#include "compiler/frontend/gather_blocks.h"
#include "compiler/frontend/lax_declarations.h"
#include "compiler/frontend/lock_statics.h"
#include "compiler/frontend/opaque_values.h"
#include "compiler/frontend/rare_builtins.h"
#include "compiler/frontend/source_limits.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/annotations.h"
#include "compiler/versions/clang.h"
#include "compiler/versions/clang_target.h"

namespace weft {
namespace {

// Clang's IR generator calls these for language constructs.
constexpr llvm::StringRef unmangledBuiltins[] = {"__to_global", "__to_local", "__to_private",
                                                 "__translate_sampler_initializer"};

// Stands between the parser and the IR generator. Large programs are mostly functions that no
// kernel calls, and it keeps the generator from spending time on those.
class FunctionTrimmer final : public clang::MultiplexConsumer {
 public:
  // `names` and `generator` are the first and the last of the consumers.
  FunctionTrimmer(std::vector<std::unique_ptr<ASTConsumer>> consumers, ASTConsumer& names,
                  ASTConsumer& generator, Role role)
      : MultiplexConsumer(std::move(consumers)),
        names_(names),
        generator_(generator),
        role_(role) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    // The kernel compiler inlines every function, and needs its body for that.
    for (clang::Decl* declaration : group)
      declaration->dropAttrs<clang::NoInlineAttr, clang::OptimizeNoneAttr>();
    for (clang::Decl* declaration : group) prepareOpaqueValues(*declaration);
    clang::FunctionDecl* function =
        group.isSingleDecl() ? group.getSingleDecl()->getAsFunction() : nullptr;
    if (function && function->doesThisDeclarationHaveABody()) {
      if (!function->hasAttr<KernelAttr>()) {
        heldBack_.push_back(function);
        return names_.HandleTopLevelDecl(group);
      }
      hasKernel_ = true;
    }
    return MultiplexConsumer::HandleTopLevelDecl(group);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    hasTrimmed_ = role_ == Role::whole || (role_ == Role::unknown && looksWhole());
    for (clang::FunctionDecl* function : heldBack_) {
      if (hasTrimmed_) makeStatic(*function);
      generator_.HandleTopLevelDecl(clang::DeclGroupRef(function));
    }
    MultiplexConsumer::HandleTranslationUnit(context);
  }

  bool hasTrimmed() const { return hasTrimmed_; }

 private:
  // Kernels beside a large library of functions. A wrong guess costs a second compilation.
  bool looksWhole() const {
    const auto isSpare = [](const clang::FunctionDecl* function) {
      return !function->isUsed() && function->isExternallyVisible();
    };
    return hasKernel_ && llvm::count_if(heldBack_, isSpare) >= 32;
  }

  // The generator then skips it unless it is called. Any sooner, this would affect the parser.
  static void makeStatic(clang::FunctionDecl& function) {
    function.getCanonicalDecl()->setStorageClass(clang::SC_Static);
    for (clang::FunctionDecl* declaration : function.redecls()) forgetLinkage(*declaration);
  }

  ASTConsumer& names_;
  ASTConsumer& generator_;
  const Role role_;
  std::vector<clang::FunctionDecl*> heldBack_;
  bool hasKernel_ = false;
  bool hasTrimmed_ = false;
};

// Stands in for Clang's check, which also warns of extensions that the device has.
class CheckExtensionPragmas final : public clang::PPCallbacks {
 public:
  explicit CheckExtensionPragmas(clang::DiagnosticsEngine& diagnostics)
      : diagnostics_(diagnostics) {
    for (const unsigned id : {clang::diag::warn_pragma_unknown_extension,
                              clang::diag::warn_pragma_unsupported_extension})
      diagnostics.setSeverity(id, clang::diag::Severity::Ignored, {});
  }

  void PragmaOpenCLExtension(clang::SourceLocation location, const clang::IdentifierInfo* name,
                             clang::SourceLocation, unsigned state) override {
    const std::string_view extension = name->getName();
    const bool enables = state == 1;
    if (!enables || diagnostics_.getIgnoreAllWarnings() ||
        std::ranges::count(features(), extension, &Feature::name))
      return;
    // Clang applies neither -w nor -Werror to a custom diagnostic.
    const auto level = diagnostics_.getWarningsAsErrors() ? clang::DiagnosticsEngine::Error
                                                          : clang::DiagnosticsEngine::Warning;
    const unsigned id =
        diagnostics_.getCustomDiagID(level, "the device does not have extension %0");
    diagnostics_.Report(location, id) << name;
  }

 private:
  clang::DiagnosticsEngine& diagnostics_;
};

struct Configuration {
  std::vector<std::string> arguments;
  clang::CompilerInvocation invocation;
  std::string log;
  bool isValid = false;
};

// Reading arguments takes a tenth of the time of a small program, and builds mostly differ only in
// their macros, which are not among them. A slot rather than a lock, which a fork could leave held.
constinit std::atomic<Configuration*> lastConfiguration = nullptr;

bool configure(clang::CompilerInvocation& invocation, const CompileOptions& options,
               llvm::raw_ostream& log) {
  std::vector<std::string> arguments = clangArguments(options);
  std::unique_ptr<Configuration> known(lastConfiguration.exchange(nullptr));
  if (!known || known->arguments != arguments) {
    known = std::make_unique<Configuration>();
    known->arguments = std::move(arguments);
    const auto pointers =
        llvm::map_to_vector(known->arguments, [](const auto& text) { return text.c_str(); });
    llvm::raw_string_ostream stream(known->log);
    known->isValid = readArguments(known->invocation, pointers, stream);
  }
  invocation = known->invocation;
  log << known->log;
  const bool isValid = known->isValid;
  delete lastConfiguration.exchange(known.release());
  return isValid;
}

// An asm label can name any of LLVM's intrinsics, some of which crash the code generator. And some
// of Clang's own built-ins give invalid IR for this target.
bool isValid(clang::CodeGenerator& generator, llvm::raw_ostream& log) {
  const llvm::Module& module = *generator.GetModule();
  for (const llvm::Function& function : module) {
    if (!function.isIntrinsic() || !generator.GetDeclForMangledName(function.getName())) continue;
    log << "error: the name '" << function.getName() << "' is reserved for the compiler\n";
    return false;
  }
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (!llvm::verifyModule(module, &stream)) return true;
  log << "error: the program has code that the device cannot run: " << faults;
  return false;
}

// Before OpenCL C 1.2, a program must declare printf itself.
bool hasTypeOfPrintf(const llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  return function.getFunctionType() ==
         llvm::FunctionType::get(llvm::Type::getInt32Ty(context),
                                 llvm::PointerType::get(context, constantSpace), /*isVarArg=*/true);
}

bool isBuiltin(const llvm::Function& function, clang::CodeGenerator& generator,
               const clang::SourceManager& sources) {
  if (function.getName() == "printf") return hasTypeOfPrintf(function);
  if (llvm::is_contained(unmangledBuiltins, function.getName())) return true;
  const clang::Decl* declaration = generator.GetDeclForMangledName(function.getName());
  // Clang has its own names for the functions on pipes.
  if (!declaration) return function.getName().contains("_pipe");
  if (!isOverloadable(*declaration->getAsFunction())) return false;
  const clang::Decl* first = declaration->getCanonicalDecl();
  const llvm::StringRef file = sources.getFilename(sources.getExpansionLoc(first->getLocation()));
  return first->isImplicit() ||
         llvm::is_contained({preludePath, rareBuiltinsPath, genericBuiltinsPath}, file);
}

void annotate(llvm::Module& module, const CompileOptions& options, clang::CodeGenerator& generator,
              const clang::SourceManager& sources) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) {
      if (isBuiltin(function, generator, sources)) function.addFnAttr(builtinAttribute);
    } else if (function.hasAvailableExternallyLinkage()) {
      // C99 leaves the external definition of an inline function to another unit. Few give one.
      function.setLinkage(llvm::Function::InternalLinkage);
    }
  }
  module.addModuleFlag(llvm::Module::Min, nonUniformFlag,
                       options.languageVersion >= 200 && !options.requiresUniformGroups);
}

std::unique_ptr<llvm::Module> attempt(const UnitInput& input, const Allowances& allowances,
                                      ErrorReview& review, llvm::LLVMContext& context,
                                      llvm::raw_ostream& log) {
  const CompileOptions& options = input.options;
  clang::CompilerInstance compiler;
  if (!configure(compiler.getInvocation(), options, log)) return nullptr;
  connect(compiler, sourceFiles(input.unit, input.surroundings), log);
  reviewErrors(compiler.getDiagnostics(), options, review);
  if (!compiler.createTarget()) return nullptr;
  if (!compiler.InitializeSourceManager({sourcePath, clang::Language::OpenCL})) return nullptr;

  compiler.createPreprocessor(clang::TU_Complete);
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  preprocessor.setPredefines(preprocessor.getPredefines() + preamble(options, allowances));
  preprocessor.getBuiltinInfo().initializeBuiltins(preprocessor.getIdentifierTable(),
                                                   compiler.getLangOpts());
  preprocessor.addPPCallbacks(std::make_unique<CheckExtensionPragmas>(compiler.getDiagnostics()));
  if (allowances.genericPointers) {
    compiler.getLangOpts().OpenCLGenericAddressSpace = true;
    makeConstantPartOfGeneric(compiler);
  }
  compiler.createASTContext();

  std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
  consumers.push_back(shareBuiltinNames(compiler.getLangOpts(), allowances.mixedBuiltins));
  if (allowances.changesDeclarations()) consumers.push_back(acceptLaxDeclarations(allowances));
  consumers.push_back(enforceSourceLimits(compiler));
  consumers.push_back(createGenerator(compiler, context));
  clang::ASTConsumer& names = *consumers.front();
  auto& generator = static_cast<clang::CodeGenerator&>(*consumers.back());
  // Making a member function static would change its meaning.
  FunctionTrimmer consumer(std::move(consumers), names, generator,
                           options.cxxVersion != 0 ? Role::part : input.role);
  consumer.Initialize(compiler.getASTContext());

  compiler.getDiagnosticClient().BeginSourceFile(compiler.getLangOpts(), &preprocessor);
  clang::ParseAST(preprocessor, &consumer, compiler.getASTContext(), /*PrintStats=*/false,
                  clang::TU_Complete, /*CompletionConsumer=*/nullptr, /*SkipFunctionBodies=*/true);
  compiler.getDiagnosticClient().EndSourceFile();
  if (compiler.getDiagnostics().hasErrorOccurred()) return nullptr;
  mendComparisons(*generator.GetModule());
  lockStatics(*generator.GetModule());
  if (!isValid(generator, log)) return nullptr;
  gatherBlocks(*generator.GetModule());

  if (input.surroundings) input.surroundings->includesClock = preprocessor.SawDateOrTime();
  annotate(*generator.GetModule(), options, generator, compiler.getSourceManager());
  if (consumer.hasTrimmed())
    generator.GetModule()->addModuleFlag(llvm::Module::Max, trimmedFlag, 1);
  return std::unique_ptr<llvm::Module>(generator.ReleaseModule());
}

}  // namespace

std::unique_ptr<llvm::Module> runClang(const UnitInput& input, llvm::LLVMContext& context,
                                       llvm::raw_ostream& log) {
  ErrorReview review;
  while (true) {
    const Allowances allowances = review.next;
    review.advice.clear();
    std::string ownLog;
    llvm::raw_string_ostream stream(ownLog);
    std::unique_ptr<llvm::Module> module = attempt(input, allowances, review, context, stream);
    if (!module && review.next != allowances) continue;
    if (module) log << review.warnings;
    log << ownLog;
    for (const std::string_view advice : review.advice)
      log << "note: to be portable, " << advice << "\n";
    return module;
  }
}

}  // namespace weft
