// What Clang accepts, but the kernel compiler cannot translate or the host would not survive.
#pragma once

#include <llvm/IR/Instruction.h>

namespace weft {

// The end of a sentence about the instruction's function, such as "has a computed goto". Empty if
// all is well.
std::string unsupportedFeatureOf(const llvm::Instruction& instruction);

}  // namespace weft
