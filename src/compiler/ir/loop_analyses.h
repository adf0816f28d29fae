// ScalarEvolution and the analyses that it rests on, for code that runs outside a pass manager.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace weft {

struct LoopAnalyses {
  explicit LoopAnalyses(llvm::Function& function)
      : dominators(function),
        loops(dominators),
        libraryFunctions(llvm::Triple(function.getParent()->getTargetTriple())),
        library(libraryFunctions),
        assumptions(function),
        evolution(function, library, assumptions, dominators, loops) {}
  // The members refer to each other.
  LoopAnalyses(const LoopAnalyses&) = delete;
  LoopAnalyses& operator=(const LoopAnalyses&) = delete;

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl libraryFunctions;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

}  // namespace weft
