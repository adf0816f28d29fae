// Tells LLVM's optimiser that OpenCL's named address spaces are disjoint, that nothing writes to
// the constant one, and which buffers a launch has found to be distinct.
#pragma once

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/address_space.h"

namespace weft {

// On pointer parameters. Unlike noalias, it does not let an access move across a barrier.
inline constexpr llvm::StringLiteral distinctAttribute = "weft.distinct";

inline bool areApart(const llvm::Value* a, const llvm::Value* b) {
  const unsigned spaceOfA = a->getType()->getPointerAddressSpace();
  const unsigned spaceOfB = b->getType()->getPointerAddressSpace();
  if (spaceOfA != spaceOfB && spaceOfA != genericSpace && spaceOfB != genericSpace) return true;
  const auto distinctBuffer = [](const llvm::Value* pointer) {
    const auto* parameter = dyn_cast<llvm::Argument>(getUnderlyingObject(pointer));
    return parameter && parameter->hasAttribute(distinctAttribute) ? parameter : nullptr;
  };
  const llvm::Argument* bufferOfA = distinctBuffer(a);
  const llvm::Argument* bufferOfB = bufferOfA ? distinctBuffer(b) : nullptr;
  return bufferOfB && bufferOfA != bufferOfB;
}

struct AddressSpaceAliasing : llvm::AnalysisInfoMixin<AddressSpaceAliasing> {
  struct Result : llvm::AAResultBase {
    static llvm::AliasResult alias(const llvm::MemoryLocation& a, const llvm::MemoryLocation& b,
                                   llvm::AAQueryInfo&, const llvm::Instruction*) {
      return areApart(a.Ptr, b.Ptr) ? llvm::AliasResult::NoAlias : llvm::AliasResult::MayAlias;
    }

    static llvm::ModRefInfo getModRefInfoMask(const llvm::MemoryLocation& place, llvm::AAQueryInfo&,
                                              bool) {
      return place.Ptr->getType()->getPointerAddressSpace() == constantSpace
                 ? llvm::ModRefInfo::NoModRef
                 : llvm::ModRefInfo::ModRef;
    }

    static bool invalidate(llvm::Function&, const llvm::PreservedAnalyses&,
                           llvm::FunctionAnalysisManager::Invalidator&) {
      return false;
    }
  };

  static Result run(llvm::Function&, llvm::FunctionAnalysisManager&) { return Result(); }

  static inline llvm::AnalysisKey Key;
};

}  // namespace weft
