// The parameters that tell a function which work-item it runs for. Once the work-item functions
// are lowered, every function with a body ends in these.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

// NOLINTNEXTLINE(readability-enum-initial-value): only the ids take several places.
enum ItemParameter : unsigned {
  launchParameter,
  scratchParameter,
  scratchEndParameter,
  globalIdParameter,  // Three of each kind of id.
  localIdParameter = globalIdParameter + 3,
  groupIdParameter = localIdParameter + 3,
  linearIdParameter = groupIdParameter + 3,  // packet * lanes + lane.
  packetParameter,
  laneParameter,
  itemParameterCount,
};

// The kernel's name from isolateKernel on, whatever it was in the source.
inline constexpr llvm::StringLiteral kernelName = "weft.kernel";

inline llvm::Argument* itemParameter(llvm::Function& function, unsigned which) {
  return function.getArg(function.arg_size() - itemParameterCount + which);
}

}  // namespace weft
