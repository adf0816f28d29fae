// Gives the element-wise primitives their machine code.
// Needs: a retargeted module, after any widening.
// Leaves: no call of __weft_all_lanes or of a __weft_each_* function.
//
//   __weft_each_rsqrt                     The processor's estimate for float, good to 11 bits.
//   __weft_each_<name>_<ulp>_<f or d>     SLEEF's function, such as __weft_each_sin_u10_f. It must
//                                         be listed in target/host_symbols.cpp.
//
// At SSE4.2, llvm.fma is bound in the same way, to target/software_fma.h.
#pragma once

#include <llvm/IR/Module.h>

#include "support/cpu_level.h"

namespace weft {

void bindVectorMath(llvm::Module& module, CpuLevel level);

}  // namespace weft
