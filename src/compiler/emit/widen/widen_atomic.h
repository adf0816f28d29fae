// Widens atomic operations: lanes take turns, or on one address are combined into one operation.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

// Returns the wide result, if it is used.
llvm::Value* widenAtomic(Packet& packet, llvm::Instruction& atomic);

}  // namespace weft
