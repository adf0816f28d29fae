// Finds the statements of one work-item that do the same to neighbouring elements, such as the
// trips of an unrolled loop. LLVM's SLP vectoriser will likely pack those; this only foretells it.
#pragma once

#include "compiler/analysis/code_summary.h"

namespace weft {

// For each instruction that would be packed, how many share its vector instruction.
using PackWidths = llvm::DenseMap<const llvm::Instruction*, unsigned>;

PackWidths findAlikeStatements(const llvm::BasicBlock& block, const CodeSummary& summary,
                               unsigned registerBytes);

}  // namespace weft
