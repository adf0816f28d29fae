// The scalar tests that confirm a guessed shape, on the first and last lane of each row.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

// An i1 that is true if the guess holds. All lanes are active.
llvm::Value* emitGuessTest(Packet& packet, const llvm::Instruction& instruction);

// An i1 that is true only if `condition` is in every lane; null if that takes more than scalar
// code.
llvm::Value* emitHoldsInAllLanes(Packet& packet, const llvm::Value& condition);

}  // namespace weft
