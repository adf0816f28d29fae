// Widens one instruction that is neither a phi nor a terminator.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

// Adds the code for `instruction` under the packet's mask, and defines its value.
// A call of a function that has a body is left to the caller.
void widenInstruction(Packet& packet, llvm::Instruction& instruction);

// The fallback for any instruction: one scalar copy for each active lane. Returns the wide result.
llvm::Value* copyForEachLane(Packet& packet, const llvm::Instruction& instruction);

}  // namespace weft
