#include "compiler/ir/buffer_attributes.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

const Argument* bufferWith(StringRef attribute, const Value* pointer) {
  const auto* parameter = dyn_cast<Argument>(getUnderlyingObject(pointer));
  return parameter && attributesOf(*parameter).hasAttribute(attribute) ? parameter : nullptr;
}

}  // namespace weft
