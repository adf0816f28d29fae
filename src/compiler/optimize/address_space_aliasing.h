// Tells LLVM's optimiser that OpenCL's named address spaces are disjoint, that nothing writes to
// the constant one, and which buffers a launch has found to be distinct.
#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/buffer_attributes.h"
#include "compiler/ir/item_parameters.h"

namespace weft {

// LLVM also asks about the objects that pointers come from, and scratch holds several spaces.
inline unsigned spaceOf(const llvm::Value* pointer) {
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(pointer);
  const bool isScratch = parameter && parameter->getArgNo() + itemParameterCount ==
                                          parameter->getParent()->arg_size() + scratchParameter;
  return isScratch ? genericSpace : pointer->getType()->getPointerAddressSpace();
}

inline bool areApart(const llvm::Value* a, const llvm::Value* b) {
  const unsigned spaceOfA = spaceOf(a);
  const unsigned spaceOfB = spaceOf(b);
  if (spaceOfA != spaceOfB && spaceOfA != genericSpace && spaceOfB != genericSpace) return true;
  const llvm::Argument* bufferOfA = bufferWith(distinctAttribute, a);
  const llvm::Argument* bufferOfB = bufferOfA ? bufferWith(distinctAttribute, b) : nullptr;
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
