// Widens atomic operations: one lane at a time, or as one operation if all lanes share an address.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

// Returns the wide result, if it is used.
llvm::Value* widenAtomic(Packet& packet, llvm::Instruction& atomic);

}  // namespace weft
