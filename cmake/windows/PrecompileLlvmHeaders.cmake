# scripts/make-windows-libraries has LLVM's own project include this file. Most of LLVM's files
# take several times as long to parse their headers as to compile, so families of libraries share
# precompiled ones.

# share_headers(<library>... HEADERS <header>...) has the first library precompile the headers for
# all of them. A library belongs to the first family that names it.
function(share_headers owner)
  cmake_parse_arguments(PARSE_ARGV 1 family "" "" HEADERS)
  list(TRANSFORM family_HEADERS REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${owner} PRIVATE ${family_HEADERS})
  foreach(library IN LISTS family_UNPARSED_ARGUMENTS)
    get_target_property(own ${library} PRECOMPILE_HEADERS)
    get_target_property(shared ${library} PRECOMPILE_HEADERS_REUSE_FROM)
    if(NOT own AND NOT shared)
      target_precompile_headers(${library} REUSE_FROM ${owner})
    endif()
  endforeach()
endfunction()

# For files that give their own meaning to a name from those headers.
function(compile_alone library)
  get_target_property(folder ${library} SOURCE_DIR)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${library}
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

function(precompile_llvm_headers)
  set(support
    map set unordered_map llvm/ADT/APFloat.h llvm/ADT/DenseSet.h llvm/ADT/MapVector.h
    llvm/ADT/SetVector.h llvm/ADT/SmallSet.h llvm/ADT/SmallString.h llvm/ADT/StringExtras.h
    llvm/ADT/StringSet.h llvm/Support/CommandLine.h llvm/Support/Endian.h llvm/Support/Error.h
    llvm/Support/FileSystem.h llvm/Support/FormatVariadic.h llvm/Support/MemoryBuffer.h)
  set(ir ${support}
    llvm/ADT/PostOrderIterator.h llvm/ADT/Statistic.h llvm/IR/DebugInfo.h llvm/IR/DiagnosticInfo.h
    llvm/IR/Dominators.h llvm/IR/IRBuilder.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h
    llvm/IR/PassManager.h llvm/Pass.h)
  set(analysis ${ir}
    llvm/Analysis/AliasAnalysis.h llvm/Analysis/AssumptionCache.h llvm/Analysis/LoopInfo.h
    llvm/Analysis/OptimizationRemarkEmitter.h llvm/Analysis/ScalarEvolution.h
    llvm/Analysis/TargetLibraryInfo.h llvm/Analysis/TargetTransformInfo.h
    llvm/Analysis/ValueTracking.h llvm/IR/PatternMatch.h)
  set(backend ${analysis}
    llvm/CodeGen/LiveIntervals.h llvm/CodeGen/MachineFrameInfo.h llvm/CodeGen/MachineFunctionPass.h
    llvm/CodeGen/MachineModuleInfo.h llvm/CodeGen/MachinePassManager.h
    llvm/CodeGen/MachineRegisterInfo.h llvm/CodeGen/TargetInstrInfo.h llvm/CodeGen/TargetLowering.h
    llvm/CodeGen/TargetSubtargetInfo.h llvm/MC/MCContext.h llvm/MC/MCStreamer.h
    llvm/Target/TargetMachine.h)
  set(basic ${support}
    clang/Basic/Diagnostic.h clang/Basic/SourceManager.h clang/Basic/TargetInfo.h
    clang/Lex/Preprocessor.h)
  set(ast ${basic}
    clang/AST/ASTContext.h clang/AST/Attr.h clang/AST/DeclObjC.h clang/AST/DeclTemplate.h
    clang/AST/ExprCXX.h clang/AST/ExprObjC.h clang/AST/StmtVisitor.h clang/AST/TypeLoc.h)

  share_headers(LLVMCore HEADERS ${ir})
  share_headers(LLVMAnalysis
    LLVMAggressiveInstCombine LLVMAsmParser LLVMBitReader LLVMBitWriter LLVMCoroutines
    LLVMFrontendOpenMP LLVMInstCombine LLVMInstrumentation LLVMLinker LLVMObjCARCOpts LLVMSandboxIR
    LLVMScalarOpts LLVMTransformUtils LLVMVectorize LLVMipo HEADERS ${analysis})
  share_headers(LLVMCodeGen LLVMAsmPrinter LLVMGlobalISel LLVMSelectionDAG HEADERS ${backend})
  share_headers(LLVMX86CodeGen HEADERS ${backend} X86Subtarget.h)
  share_headers(LLVMSupport HEADERS ${support})
  get_property(others GLOBAL PROPERTY LLVM_COMPONENT_LIBS)
  list(REMOVE_ITEM others LLVMDemangle)
  share_headers(LLVMBinaryFormat ${others} HEADERS ${support})

  share_headers(obj.clangBasic obj.clangAPINotes obj.clangLex HEADERS ${basic})
  share_headers(obj.clangAST obj.clangAnalysis obj.clangAnalysisLifetimeSafety HEADERS ${ast})
  share_headers(obj.clangSema obj.clangFrontend obj.clangParse obj.clangSerialization
    HEADERS ${ast} clang/Sema/Initialization.h clang/Sema/Lookup.h clang/Sema/Sema.h)
  share_headers(obj.clangCodeGen HEADERS ${ast} ${ir} CodeGenFunction.h)
  compile_alone(obj.clangAPINotes APINotesYAMLCompiler.cpp)
  compile_alone(obj.clangCodeGen CGLoopInfo.cpp)
  compile_alone(obj.clangFrontend TextDiagnostic.cpp)
endfunction()

cmake_language(DEFER CALL precompile_llvm_headers)
