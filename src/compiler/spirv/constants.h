// Constants. Those for specialisation already hold their final values.
#pragma once

#include "compiler/spirv/translation.h"

namespace weft::spirv {

// Null if the instruction makes no constant.
llvm::Constant* lowerConstant(const Operation& operation);

}  // namespace weft::spirv
