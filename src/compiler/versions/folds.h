// A fold that later passes count on, and that only LLVM 22's InstCombine makes.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

// Has a signed comparison of `x - r` with `x + r` compare zero with `r`.
inline void foldWindowTests([[maybe_unused]] llvm::Function& function) {
#if LLVM_VERSION_MAJOR < 22
  using namespace llvm;
  using namespace llvm::PatternMatch;
  for (Instruction& instruction : instructions(function)) {
    auto* test = dyn_cast<ICmpInst>(&instruction);
    if (!test || test->isUnsigned()) continue;
    for (const unsigned side : {0, 1}) {
      Value* x = nullptr;
      Value* r = nullptr;
      Value* other = test->getOperand(1 - side);
      if (!match(test->getOperand(side), m_NSWSub(m_Value(x), m_Value(r))) ||
          !match(other, m_CombineOr(m_NSWAdd(m_Specific(x), m_Specific(r)),
                                    m_NSWAdd(m_Specific(r), m_Specific(x)))))
        continue;
      test->setOperand(side, Constant::getNullValue(r->getType()));
      test->setOperand(1 - side, r);
    }
  }
#endif
}

}  // namespace weft
