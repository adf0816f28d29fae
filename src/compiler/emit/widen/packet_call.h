// Calls a function of the driver once for a whole packet, if it has a form for that.
//
// That form has ".packet" after its name. It takes the arguments that are no rows, and then: the
// rows, each with 64 bits for every lane; the count of lanes; and the mask, as two words. It leaves
// its results, if any, in the last row.
#pragma once

#include <llvm/IR/Instructions.h>

namespace weft {

class Packet;

// Of a packet that takes that form.
inline constexpr unsigned mostCallingLanes = 128;

// `rows` has a bit for each parameter that is passed as a row. Those must be 64-bit integers.
void offerPacketForm(llvm::Function& function, uint32_t rows);

// Null if there is no such form for so many lanes, or if an argument that is no row differs between
// lanes.
llvm::Value* callForPacket(Packet& packet, llvm::CallInst& call);

}  // namespace weft
