// Widens loads and stores. No inactive lane touches memory that the application can see.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

// For an access that is not atomic, and not the same in all lanes. Returns a load's wide value.
llvm::Value* widenAccess(Packet& packet, llvm::Instruction& access);

}  // namespace weft
