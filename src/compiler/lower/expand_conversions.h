// Every conversion from floating point to an integer saturates, and gives zero for a NaN. LLVM's
// plain conversion is poison out of range, and x86 does its saturating one an element at a time. So
// this writes each as a plain conversion, after only those clamps that its operand may need.
// One that only serves to round a number stays in floating point.
// Needs: built-ins inlined.  Leaves: no call of llvm.fptosi.sat or llvm.fptoui.sat.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void expandConversions(llvm::Module& module);

}  // namespace weft
