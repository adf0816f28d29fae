// Functions and their control flow.
#pragma once

#include "compiler/spirv/source_lines.h"

namespace weft::spirv {

// `instructions` runs from an OpFunction to its end.
void declareFunction(Translation& translation, Instructions instructions);
// Needs: every function is declared. All floating-point operations get at least `mathFlags`.
void defineFunction(Translation& translation, Instructions instructions, SourceLines& lines,
                    llvm::FastMathFlags mathFlags);

// Whether leaving it out changes no result.
bool isRemark(const Translation& translation, const Instruction& instruction);

}  // namespace weft::spirv
