// Real compilers break rules of SPIR-V in ways that leave no doubt of what they mean, and the
// validator refuses some modules that are right. So it has the last word only on a module that
// cannot be lowered either.
#pragma once

#include "compiler/spirv/module.h"

namespace weft::spirv {

// Fails with CL_INVALID_VALUE.
void checkModule(const Module& module);

}  // namespace weft::spirv
