// How Clang's libraries differ between releases 19 and 22.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>

namespace weft {

using FileSystemRef = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

#if LLVM_VERSION_MAJOR >= 22

using KernelAttr = clang::DeviceKernelAttr;

// Reads the arguments of `clang -cc1`, and says in `log` what is wrong with them.
inline bool readArguments(clang::CompilerInvocation& invocation,
                          llvm::ArrayRef<const char*> arguments, llvm::raw_ostream& log) {
  clang::DiagnosticOptions options;
  clang::TextDiagnosticPrinter printer(log, options);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &printer,
                                       /*ShouldOwnClient=*/false);
  return clang::CompilerInvocation::CreateFromArgs(invocation, arguments, diagnostics);
}

// Gives the compiler its diagnostics and its managers of files and sources.
inline void connect(clang::CompilerInstance& compiler, FileSystemRef files,
                    llvm::raw_ostream& log) {
  compiler.setVirtualFileSystem(std::move(files));
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
  compiler.createFileManager();
  compiler.createSourceManager();
}

inline std::unique_ptr<clang::CodeGenerator> createGenerator(clang::CompilerInstance& compiler,
                                                             llvm::LLVMContext& context) {
  return clang::CreateLLVMCodeGen(compiler, "program", context);
}

inline void forgetLinkage(clang::FunctionDecl& function) { function.invalidateCachedLinkage(); }

// Whether the type only records how another was written, as `struct S` does for `S`.
inline bool isMereSpelling(const clang::Type&) { return false; }

#else

using KernelAttr = clang::OpenCLKernelAttr;

inline bool readArguments(clang::CompilerInvocation& invocation,
                          llvm::ArrayRef<const char*> arguments, llvm::raw_ostream& log) {
  const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  clang::TextDiagnosticPrinter printer(log, options.get());
  clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, options, &printer,
                                       /*ShouldOwnClient=*/false);
  const bool isRead = clang::CompilerInvocation::CreateFromArgs(invocation, arguments, diagnostics);
  invocation.getLangOpts().BracketDepth = 2048;  // The default of later releases.
  return isRead;
}

inline void connect(clang::CompilerInstance& compiler, FileSystemRef files,
                    llvm::raw_ostream& log) {
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, &compiler.getDiagnosticOpts()));
  compiler.createSourceManager(*compiler.createFileManager(std::move(files)));
}

inline std::unique_ptr<clang::CodeGenerator> createGenerator(clang::CompilerInstance& compiler,
                                                             llvm::LLVMContext& context) {
  return std::unique_ptr<clang::CodeGenerator>(
      clang::CreateLLVMCodeGen(compiler.getDiagnostics(), "program",
                               &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
                               compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context));
}

inline void forgetLinkage(clang::FunctionDecl& function) {
  struct Heir : clang::Decl {
    using Decl::setCachedLinkage;
  };
  (function.*&Heir::setCachedLinkage)(clang::Linkage::Invalid);
}

inline bool isMereSpelling(const clang::Type& type) {
  return clang::isa<clang::ElaboratedType>(type);
}

#endif

}  // namespace weft
