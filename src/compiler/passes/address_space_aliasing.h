// Tells LLVM's optimiser that OpenCL's named address spaces are disjoint, and that nothing writes
// to the constant one.
#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

#include "compiler/address_space.h"

namespace weft {

struct AddressSpaceAliasing : llvm::AnalysisInfoMixin<AddressSpaceAliasing> {
  struct Result : llvm::AAResultBase {
    static llvm::AliasResult alias(const llvm::MemoryLocation& a, const llvm::MemoryLocation& b,
                                   llvm::AAQueryInfo&, const llvm::Instruction*) {
      const bool mayMeet =
          spaceOf(a) == spaceOf(b) || spaceOf(a) == genericSpace || spaceOf(b) == genericSpace;
      return mayMeet ? llvm::AliasResult::MayAlias : llvm::AliasResult::NoAlias;
    }

    static llvm::ModRefInfo getModRefInfoMask(const llvm::MemoryLocation& place, llvm::AAQueryInfo&,
                                              bool) {
      return spaceOf(place) == constantSpace ? llvm::ModRefInfo::NoModRef
                                             : llvm::ModRefInfo::ModRef;
    }

    static bool invalidate(llvm::Function&, const llvm::PreservedAnalyses&,
                           llvm::FunctionAnalysisManager::Invalidator&) {
      return false;
    }

    static unsigned spaceOf(const llvm::MemoryLocation& place) {
      return place.Ptr->getType()->getPointerAddressSpace();
    }
  };

  static Result run(llvm::Function&, llvm::FunctionAnalysisManager&) { return Result(); }

  static inline llvm::AnalysisKey Key;
};

}  // namespace weft
