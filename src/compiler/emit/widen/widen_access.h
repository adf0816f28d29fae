// Widens loads and stores. No inactive lane touches memory that the application can see.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

// For an access that is not atomic, and not the same in all lanes. Returns a load's wide value.
llvm::Value* widenAccess(Packet& packet, llvm::Instruction& access);

// Defines a load that is the same along each row, if the rows are narrower than a register and
// their items lie side by side. One load and a shuffle then serve them all.
bool loadRowsTogether(Packet& packet, llvm::LoadInst& load);

// Fetches the lines of lanes that lie close together, and nothing for others. Returns null.
llvm::Value* widenPrefetch(Packet& packet, llvm::CallInst& call);

}  // namespace weft
