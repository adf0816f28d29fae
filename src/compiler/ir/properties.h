// The facts about a module that steps need and leave, each with a test.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

using Properties = unsigned;

namespace property {

enum : Properties {
  // A function named kernelName is defined.
  isolatedKernel = 1 << 0,
  // Only intrinsics, primitives and work-item functions are called without being defined.
  builtinsLinked = 1 << 1,
  noPrintf = 1 << 2,
  // No value is of a target type, such as an image or an event.
  noOpaqueType = 1 << 3,
  // No function but the kernel calls a barrier.
  barriersInKernel = 1 << 4,
  noSaturatingConversion = 1 << 5,
  // Every function with a body ends in the item parameters, and none calls a work-item function.
  itemParameters = 1 << 6,
  // Control flow is reducible, with only `br` and at most one `ret` in a function, and its loops
  // are in LLVM's simplified and LCSSA forms.
  normalized = 1 << 7,
  noLocalVariable = 1 << 8,
  noAlloca = 1 << 9,
  noSpaceTest = 1 << 10,
  noGroupFold = 1 << 11,
  noBarrier = 1 << 12,
  // The only primitives that are still called are functions of the driver or of the kernel.
  primitivesLowered = 1 << 13,
};

}  // namespace property

// Describes the first of `wanted` that `module` lacks, such as "no alloca". Null if it has all.
const char* firstMissing(Properties wanted, const llvm::Module& module);

}  // namespace weft
